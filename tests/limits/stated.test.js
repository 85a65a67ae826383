// Each stated limit, just below it and just past it, in the WebAssembly itself, whose stack is small.
import assert from 'node:assert/strict';
import { openProject, review, validate } from 'agent-remit';
import { createHost } from 'agent-remit/host';
import { capped } from './capped.js';
import { agentFile, frontmatter, manifest } from './shapes.js';

const MiB = 1024 * 1024;
const HARNESSES = ['pi', 'opencode'];
const YAML = 'kortix_version: 2\ndefault_agent: a\nagents:\n  a: {}\n';
const TOML = 'kortix_version = 1\n';
const SETTINGS = '.kortix/opencode/opencode.jsonc';
const RULES = frontmatter('permission: { bash: { "*": allow, "rm *": deny }, edit: { "*.env": deny } }');

const nest = (open, middle, close, depth) => open.repeat(depth) + middle + close.repeat(depth);
const range = (length, item) => Array.from({ length }, (_, n) => item(n));
const settings = (text) => ({ ...manifest(YAML), [SETTINGS]: text });
const verdict = (files) => openProject(files).agent('a', { harness: 'opencode' }).explain('bash', 'ls');

/** The messages of a project's diagnostics that match. Whatever walks the tree must get through it too. */
function complaints(files, pattern) {
  const project = openProject(files);
  project.fixAll({ unsafe: true });
  review(project, openProject(files));
  const messages = project.validate().diagnostics.map(({ message }) => message);
  return messages.filter((message) => pattern.test(message));
}

/** `files(size)` is read at `limit`, and at each size in `past` one diagnostic names the limit. */
function holds(files, limit, past, pattern) {
  assert.deepEqual(complaints(files(limit), pattern), []);
  for (const size of past) assert.equal(complaints(files(size), pattern).length, 1, `at ${size}`);
}

function isUnknown({ action, certain, notes }, pattern) {
  assert.deepEqual([action, certain], ['unknown', false]);
  assert.match(notes.join(' '), pattern);
}

await capped('a file of 2 MiB is read, and one byte more is refused', () => {
  const past = [2 * MiB + 1, 64 * MiB];
  holds((size) => manifest(`${YAML}#`.padEnd(size)), 2 * MiB, past, /2 MiB/);
  holds((size) => ({ 'kortix.toml': `${TOML}#`.padEnd(size) }), 2 * MiB, past, /2 MiB/);
  // The limit is in bytes of UTF-8.
  holds((size) => manifest(`${YAML}#${'é'.repeat(MiB / 2)}`.padEnd(size - MiB / 2)), 2 * MiB, past, /2 MiB/);
  assert.equal(validate(`${YAML}#`.padEnd(2 * MiB + 1)).diagnostics[0].code, 'limit-exceeded');
});

await capped('rules in a file past 2 MiB are unknown, never absent', () => {
  const padded = (size) => frontmatter('permission: { bash: deny }\n#'.padEnd(size));
  holds(padded, 2 * MiB - 32, [2 * MiB + 1, 64 * MiB], /2 MiB/);
  assert.equal(verdict(padded(2 * MiB - 32)).action, 'deny');
  for (const size of [2 * MiB + 1, 64 * MiB]) isUnknown(verdict(padded(size)), /2 MiB/);

  const inSettings = (size) => verdict(settings('{ "permission": { "bash": "deny" } }'.padEnd(size)));
  assert.equal(inSettings(2 * MiB).action, 'deny');
  isUnknown(inSettings(2 * MiB + 1), /2 MiB|opencode\.jsonc/);
});

await capped('a review does not take two files for the same when they differ only past 2 MiB', () => {
  const side = (end) => openProject({ ...manifest(YAML), '.kortix/opencode/plugins/a.js': ' '.repeat(3 * MiB) + end });
  assert.equal(review(side('before()'), side('after()'), { harness: 'opencode' }).wider, true);
});

await capped('a long prompt does not hide the rules above it', () => {
  assert.equal(verdict(agentFile('---\npermission: { bash: deny }\n---\n'.padEnd(8 * MiB, 'x'))).action, 'deny');
});

/** Values that put a file's deepest list or map at `depth`, under one key of its root. */
const YAML_NESTINGS = [
  (depth) => nest('[', '', ']', depth - 1),
  (depth) => nest('{a: ', '1', '}', depth - 1),
  (depth) => `\n${'- '.repeat(depth - 1)}x`,
  (depth) => range(Math.min(depth, 1000) - 1, (n) => `\n${' '.repeat(n + 1)}a:`).join(''),
];

await capped('YAML and frontmatter nest 128 levels', () => {
  for (const nesting of YAML_NESTINGS) {
    holds((depth) => manifest(`${YAML}deep: ${nesting(depth)}\n`), 128, [129, 300_000], /128 levels/);
    holds((depth) => frontmatter(`options: ${nesting(depth)}`), 128, [129, 300_000], /128 levels/);
    isUnknown(verdict(frontmatter(`options: ${nesting(129)}`)), /128 levels/);
  }
});

await capped('aliases count towards the nesting', () => {
  const stacked = (depth) => `${YAML}one: &a ${nest('[', '', ']', 100)}\ntwo: ${nest('[', '*a', ']', depth - 101)}\n`;
  holds((depth) => manifest(stacked(depth)), 128, [129], /128 levels/);
});

await capped('TOML nests 80 levels', () => {
  for (const nesting of [
    (depth) => `deep = ${nest('[', '', ']', depth)}`,
    (depth) => `deep = ${nest('{a = ', '1', '}', depth)}`,
    (depth) => `${'a.'.repeat(depth)}a = 1`,
    (depth) => `[${'a.'.repeat(depth)}a]`,
  ]) {
    const errors = (depth) => validate(TOML + nesting(depth), { path: 'kortix.toml' }).diagnostics;
    const refusals = (depth) => errors(depth).filter(({ code }) => code === 'limit-exceeded');
    assert.deepEqual(
      [79, 81, 300_000].map((depth) => refusals(depth).length),
      [0, 1, 1],
    );
  }
});

await capped('JSONC nests 128 levels', () => {
  for (const brackets of [
    ['[', '', ']'],
    ['{"a":', '1', '}'],
  ]) {
    const at = (depth) =>
      verdict(settings(`{"permission": {"bash": "deny"}, "deep": ${nest(...brackets, depth - 1)}}`));
    assert.equal(at(128).action, 'deny');
    for (const depth of [129, 500, 300_000]) isUnknown(at(depth), /128 levels|opencode\.jsonc/);
  }
});

await capped('a shell line nests 128 levels on both harnesses', () => {
  for (const harness of HARNESSES) {
    const agent = openProject(RULES).agent('a', { harness });
    for (const [open, close] of [
      ['echo $(', ')'],
      ['echo "$(', ')"'],
      ['cat <(', ')'],
    ]) {
      assert.equal(agent.decide('bash', nest(open, 'rm x', close, 128)), 'deny', `${harness}: ${open}`);
      for (const depth of [129, 100_000]) isUnknown(agent.explain('bash', nest(open, 'rm x', close, depth)), /128/);
    }
  }
});

await capped('no form of shell nesting overflows the stack', () => {
  const openings = [
    '(',
    '{ ',
    '$((',
    '${a:-',
    '"${a:-',
    'if ',
    'while ',
    'a() ',
    '! ',
    '[[ ( ',
    'case a in a) ',
    'a=(',
  ];
  for (const harness of HARNESSES) {
    const agent = openProject(RULES).agent('a', { harness });
    for (const line of openings.map((opening) => `${opening.repeat(MiB / 16)}rm x`)) {
      assert.equal(agent.explain('bash', line).action, agent.decide('bash', line));
    }
  }
});

await capped("a tool call's input of 1 MiB is judged, and one byte more is unknown", () => {
  for (const harness of HARNESSES) {
    const agent = openProject(RULES).agent('a', { harness });
    for (const [tool, piece, end] of [
      ['bash', 'ls; ', '; rm x'],
      ['bash', 'ls | ', 'a; rm x'],
      ['bash', 'x', '; rm x'],
      ['edit', 'a/../', 'a.env'],
      ['edit', 'a/', 'a.env'],
    ]) {
      const input = (size) =>
        `${piece.repeat(Math.floor((size - 16) / piece.length))}`.padEnd(size - end.length, 'x') + end;
      assert.equal(agent.decide(tool, input(MiB)), 'deny', `${harness}: ${piece}`);
      assert.equal(agent.explain(tool, input(MiB)).action, 'deny');
      isUnknown(agent.explain(tool, input(MiB + 1)), /1 MiB/);
    }
    assert.equal(agent.decide('bash', 'x'.repeat(64 * MiB)), 'unknown');
  }
});

await capped('a pattern that backtracks over a long input is given up', () => {
  const agent = openProject(frontmatter(`permission: { bash: { "*${'a'.repeat(900)}b*": deny } }`)).agent('a');
  assert.equal(agent.decide('bash', `${'a'.repeat(2000)}b`), 'deny');
  isUnknown(agent.explain('bash', 'a'.repeat(MiB)), /too long/);
});

await capped('an anchor serves 99 aliases, and no chain of them explodes', () => {
  const uses = (count) => manifest(`${YAML}one: &a x\nmany: [${'*a, '.repeat(count)}]\n`);
  holds(uses, 99, [100, 400_000], /alias/i);
  for (const seed of ['x', '[]']) {
    const levels = range(60, (n) => `l${n + 1}: &l${n + 1} [${`*l${n}, `.repeat(9)}]\n`);
    assert.equal(complaints(manifest(`${YAML}l0: &l0 ${seed}\n${levels.join('')}`), /alias/i).length, 1);
  }
});

await capped('imports chain 8 files, and gather 200', () => {
  const withImports = (path, files) => ({ ...manifest(`${YAML}imports: [${path}]\n`), ...Object.fromEntries(files) });
  const link = (n, length) => [`${n}.yaml`, n + 2 < length ? `imports: [${n + 1}.yaml]` : ''];
  const chain = (length) =>
    withImports(
      '0.yaml',
      range(length - 1, (n) => link(n, length)),
    );
  const folder = (count) =>
    withImports(
      'more',
      range(count - 1, (n) => [`more/${n}.yaml`, '']),
    );
  holds(chain, 8, [9, 20_000], /\b8\b/);
  holds(folder, 200, [201, 20_000], /\b200\b/);
});

await capped('a review past its budget is unknown, and counts as wider', () => {
  // Telling such patterns apart takes a state for each set of places that a letter was seen at.
  const side = (gap, star) => openProject(frontmatter(`permission: { bash: { "${star}a${'?'.repeat(gap)}": deny } }`));
  const compare = (gap) => review(side(gap, '*'), side(gap, '*?*'));
  const isSpent = ({ direction, message }) => direction === 'unknown' && /5 million steps/.test(message);
  assert.equal(compare(3).changes.some(isSpent), false);
  const { wider, changes } = compare(60);
  assert.deepEqual([wider, changes.some(isSpent)], [true, true]);
});

await capped('a review takes 1000 agents that may start each other, and with more it is unknown', () => {
  const agents = (count) => range(count, (n) => `  a${n}: { prompt: x, subagents: all }\n`).join('');
  const side = (count) =>
    openProject({ 'kortix.yaml': `kortix_version: 3\ndefault_agent: a0\nagents:\n${agents(count)}` });
  assert.deepEqual(review(side(1000), side(1000)).changes, []);
  for (const count of [1001, 40_000]) {
    const { wider, changes } = review(side(count), side(count));
    assert.deepEqual([wider, changes.map(({ direction }) => direction)], [true, ['unknown']]);
    assert.match(changes[0].message, /1 million/);
  }
});

await capped('what is asked of all agents at once takes 1 million shared rules, counted for each agent', () => {
  const open = (patterns) => {
    const names = range(100, (n) => `a${n}`);
    const rules = Object.fromEntries(range(patterns, (n) => [`git ${n}`, 'deny']));
    return openProject({
      'kortix.yaml': `kortix_version: 2\ndefault_agent: a0\nagents:\n${names.map((name) => `  ${name}: {}\n`).join('')}`,
      ...Object.fromEntries(
        names.map((name) => [`agents/${name}.md`, '---\npermission: {read: deny}\n---\nYou help.\n']),
      ),
      '.kortix/opencode/opencode.jsonc': JSON.stringify({ permission: { bash: rules } }),
      'remit.yaml': 'rules:\n  no-reading: {tool: read, indirect: false}\n',
    });
  };
  const statuses = (project) => project.check().rules.map(({ status }) => status);
  const within = open(10_000);
  assert.deepEqual([statuses(within), within.reach().certain], [['holds'], true]);
  for (const project of [open(10_001), open(100_000)]) {
    assert.deepEqual(statuses(project), ['unknown']);
    assert.match(project.reach().notes.join(), /1 million/);
    assert.throws(() => project.who({ tool: 'read' }), /1 million/);
    assert.throws(() => project.migrate(), /1 million/);
  }
});

await capped('fixes that each need a pass over a huge file stop early', () => {
  const fixed = (repeats) => openProject(manifest(YAML + 'env: {}\n'.repeat(repeats))).fixAll({ unsafe: true }).count;
  assert.deepEqual([fixed(50), fixed(MiB / 4 - 10)], [49, 5]);
});

await capped('the host reads a request of 16 MiB, and refuses one byte more', async () => {
  const email = 'owner@example.com';
  const host = await createHost({ files: manifest(YAML), members: [{ email, role: 'owner' }] });
  const post = async (body) => {
    const init = { method: 'POST', headers: { authorization: `Bearer ${host.token(email)}` }, body };
    return (await host.fetch(`http://localhost/v1/projects/${host.projectId}/sessions`, init)).status;
  };
  assert.equal(await post('{}'.padEnd(16 * MiB)), 201);
  assert.equal(await post('{}'.padEnd(16 * MiB + 1)), 413);
  for (const piece of ['[', '{"a":', '0,', '{},', '"",']) assert.equal(await post('['.padEnd(16 * MiB, piece)), 400);
  assert.equal(await post('{}'), 201);
});

await capped('when memory runs out, that call fails clearly and an open project carries on', () => {
  const agent = openProject(RULES).agent('a');
  const data = 'x'.repeat(64 * MiB);
  assert.throws(() => range(64, () => openProject({ 'data.txt': data })), { code: 'internal-error' });
  assert.equal(agent.decide('bash', 'rm x'), 'deny');
});
