// Random rules over a small alphabet, held against `decide` on every short input.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openProject } from 'agent-remit';
import { CONNECTORS, files } from './support.js';

const ROUNDS = Number(process.env.REMIT_ROUNDS ?? 120);
const ACTIONS = ['allow', 'ask', 'deny'];
const BOUNDS = [
  [{}, ['allow', 'ask']],
  [{ at_most: 'ask' }, ['allow']],
  [{ at_least: 'ask' }, ['deny']],
  [{ at_least: 'allow' }, ['ask', 'deny']],
];

function random(seed) {
  let state = seed * 2654435761 + 1;
  const below = (count) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 12) % count;
  };
  const pick = (items) => items[below(items.length)];
  const some = (most, make) => Array.from({ length: 1 + below(most) }, make);
  const pattern = (letters) =>
    some(2, () => some(2, () => pick(letters)).join('')).join(pick(letters.includes('?') ? ['', '', '|'] : ['']));
  return { pick, some, pattern };
}

/** Every text of one or two words, of up to three letters each. */
function inputs(separator) {
  const words = [1, 2, 3].flatMap((length) =>
    Array.from({ length: 3 ** length }, (_, n) =>
      n
        .toString(3)
        .padStart(length, '0')
        .replace(/./g, (digit) => 'abz'[digit]),
    ),
  );
  const short = words.slice(0, 12);
  return [...words, ...short.flatMap((first) => short.map((second) => first + separator + second))];
}

function matches(pattern, text) {
  const source = pattern
    .replace(/\./g, '\\.')
    .replaceAll('?', '.')
    .replaceAll('*', '.*')
    .replace(/ \.\*$/, '( .*)?');
  return new RegExp(`^${source}$`, 's').test(text);
}

function tally() {
  const seen = { holds: 0, broken: 0, unknown: 0 };
  // A prover that gave up, or that never proved anything, would miss nothing either.
  const isVaried = () =>
    assert.ok(Math.min(seen.holds, seen.broken) > ROUNDS / 8 && seen.unknown < ROUNDS / 20, JSON.stringify(seen));
  return { seen, isVaried };
}

for (const [tool, separator] of [
  ['bash', ' '],
  ['edit', '/'],
]) {
  for (const harness of ['pi', 'opencode']) {
    test(`${tool} on ${harness}`, () => {
      const [{ seen, isVaried }, all] = [tally(), inputs(separator)];
      for (let seed = 0; seed < ROUNDS; seed += 1) {
        const { pick, some, pattern } = random(seed);
        const glob = () => pattern(['a', 'b', '*', '?']).replace('|', separator);
        const rules = () =>
          Object.fromEntries([['*', pick(ACTIONS)], ...some(4, () => [glob(), pick(ACTIONS)])].slice(pick([0, 0, 1])));
        const [input, [bound, offending], subagents] = [some(2, glob), pick(BOUNDS), pick([[], ['b']])];
        const agents = {
          a: { subagents, permission: { [tool]: rules() } },
          b: { mode: 'subagent', permission: { [tool]: rules() } },
        };
        const texts = files(3, agents, { r: { agents: ['a'], tool, input, ...bound } });
        const project = openProject(texts);
        const [{ status, violations }] = project.check({ harness }).rules;
        const own = project.agent('a', { harness });
        const callers = [own, ...(bound.at_least ? [] : subagents.map((name) => own.subagent(name)))];
        const asked = all.filter((text) => input.some((pattern) => matches(pattern, text)));
        const missed = asked.find((text) => callers.some((caller) => offending.includes(caller.decide(tool, text))));
        const context = `${texts['kortix.yaml']}${texts['remit.yaml']}`;
        if (missed !== undefined) assert.equal(status, 'broken', `${missed}\n${context}`);
        for (const { action, example, via } of violations.filter(({ action }) => action !== 'unknown')) {
          assert.equal(callers[via ? 1 : 0].decide(tool, example.input), action, context);
          assert.ok(offending.includes(action), context);
          if (tool === 'bash')
            assert.ok(
              input.some((pattern) => matches(pattern, example.input)),
              context,
            );
        }
        seen[status] += 1;
        project.dispose();
      }
      isVaried();
    });
  }
}

test('connector calls', () => {
  const [{ seen, isVaried }, all] = [tally(), inputs('.').slice(0, 80)];
  for (let seed = 0; seed < ROUNDS; seed += 1) {
    const { pick, some, pattern } = random(seed);
    const glob = () => pattern(['a', 'b', '*']);
    const conditions = () =>
      pick([undefined, undefined, undefined, [{ arg: 'to', match: 'x', negate: pick([true, false]) }]]);
    const policy = () => ({
      match: glob(),
      action: pick(['always_run', 'require_approval', 'block']),
      conditions: conditions(),
    });
    const [tool, [bound, offending]] = [glob(), pick(BOUNDS)];
    const more = {
      connectors: [{ ...CONNECTORS[1], policies: some(4, policy) }],
      policy: { default_mode: pick(['risk', 'allow_all']) },
    };
    const texts = files('current', { a: { connectors: ['mail'] } }, { r: { connector: 'mail', tool, ...bound } }, more);
    const project = openProject(texts);
    const [{ status, violations }] = project.check().rules;
    const agent = project.agent('a');
    const calls = all
      .filter((name) => matches(tool, name))
      .flatMap((tool) =>
        ['read', 'write'].flatMap((risk) => [{}, { to: 'x' }].map((args) => ({ connector: 'mail', tool, risk, args }))),
      );
    const context = `${texts['kortix.yaml']}${texts['remit.yaml']}`;
    if (calls.some((call) => offending.includes(agent.explainConnector(call).action)))
      assert.notEqual(status, 'holds', context);
    for (const { action, call } of violations.filter(({ action }) => action !== 'unknown')) {
      assert.equal(agent.explainConnector(call).action, action, context);
      assert.ok(offending.includes(action) && matches(tool, call.tool), context);
    }
    seen[status] += 1;
    project.dispose();
  }
  isVaried();
});
