// The client reads a log as JavaScript values, out of libFuzzer's reach, so its pages are damaged here instead.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scripted } from '../../npm/test/client/support.js';
import { seeded } from './random.js';
import { seeds } from './seeds.js';

const ODD = [null, true, false, 0, -1, 1.5, 2 ** 53, '', 'turn', '__proto__', '\ud83d', [], [null], {}, { length: 3 }];
const BLOCKS = [
  { type: 'text', text: 'Hello 😀' },
  { type: 'tool_call', name: 'bash', input: { command: 'ls' }, result: { content: [{ type: 'text', text: 'a' }] } },
  { type: 'attachment', name: 'a.png', mime: 'image/png' },
];
const said = (seq) => ({
  message_id: `m${seq}`,
  seq,
  role: 'user',
  kind: 'turn',
  blocks: BLOCKS,
  error: { code: 'x' },
});
const page = (numbers, has_more) => ({
  thread_id: 'root',
  threads: [{ thread_id: 'root' }],
  has_more,
  messages: numbers.map(said),
});
const PAGES = [page([5, 6], true), page([3, 4], true), page([1, 2], false)];

/** `value`, with one thing somewhere inside it removed or replaced. */
function damaged(value, random) {
  const keys = Object.keys(typeof value === 'object' && value ? value : {});
  if (keys.length === 0 || random.chance(0.2)) return random.chance(0.2) ? undefined : random.pick(ODD);
  const key = random.pick(keys);
  return Object.assign(Array.isArray(value) ? [...value] : { ...value }, { [key]: damaged(value[key], random) });
}

test('a damaged log gives each message that was served once and in order, or an error that says so', async () => {
  const outcomes = new Set();
  for (const seed of seeds(150)) {
    const random = seeded(seed);
    const pages = PAGES.map((page) =>
      JSON.parse(JSON.stringify(random.chance(0.6) ? (damaged(page, random) ?? 0) : page)),
    );
    for (const name of ['exportLog', 'conversation']) {
      const served = [];
      const { session } = scripted(({ url }) => {
        if (!url.includes('/log')) return {};
        const before = new URL(url, 'http://localhost').searchParams.get('before_seq');
        served.unshift(pages[before === null ? 0 : before > 3 ? 1 : 2]);
        assert.ok(served.length < 20, `Seed ${seed}: the pages never end`);
        return served[0];
      });
      const result = await session[name]().catch((error) => error);
      outcomes.add(result instanceof Error);
      const messages = served.flatMap((page) => page?.messages);
      if (result instanceof Error) assert.equal(result.code, 'UNEXPECTED_REPLY', `Seed ${seed}: ${result}`);
      else if (name === 'conversation') {
        const turns = messages.filter((message) => message?.kind === 'turn');
        assert.deepEqual(
          result.messages.map(({ id }) => id),
          turns.map((turn) => turn.message_id ?? null),
          `Seed ${seed}`,
        );
      } else
        assert.deepEqual(
          result.threads.toReversed().flatMap((thread) => thread.messages),
          messages,
          `Seed ${seed}`,
        );
    }
  }
  assert.equal(outcomes.size, 2);
});
