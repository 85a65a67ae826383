import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { openProject, readCalls } from 'agent-remit';
import * as slim from 'agent-remit/slim';

const part = (tool, input) => ({ type: 'tool', tool, state: { status: 'completed', input } });
const exported = (parts) =>
  JSON.stringify({ info: { directory: '/home/me/shop' }, messages: [{ info: { agent: 'ops' }, parts }] }, null, 2);
const SESSION = exported([
  part('bash', { command: 'git push' }),
  part('read', { filePath: '/home/me/shop/README.md' }),
  part('todowrite', { todos: ['😀'.slice(0, 1)] }),
]);

test('the calls of a session are plain data that decide takes', () => {
  const calls = readCalls(SESSION);
  assert.deepEqual(calls, [
    { tool: 'bash', input: 'git push', agent: 'ops' },
    { tool: 'read', input: '/workspace/README.md', agent: 'ops' },
    { tool: 'todowrite', agent: 'ops' },
  ]);
  const ops = openProject({
    'kortix.yaml': 'kortix_version: 2\ndefault_agent: ops\nagents:\n  ops: {}\n',
    'agents/ops.md': '---\npermission: { bash: { "git push *": deny } }\n---\n',
  }).agent('ops', { harness: 'opencode' });
  assert.deepEqual(
    calls.map(({ tool, input }) => ops.decide(tool, input)),
    ['deny', 'allow', 'allow'],
  );
});

test('what cannot be read is refused with a code, and none of its text', () => {
  const refusal = (code, message) => ({ name: 'RemitError', code, message });
  assert.throws(() => readCalls('kortix_version: 2\n'), refusal('not-a-session', /opencode export/));
  assert.throws(
    () => readCalls('{"tool":"read"}\n{"tool": hunter2\n{"tool":"read"}\n'),
    refusal('damaged-session', /^(?!.*hunter2).*line 2/),
  );
  assert.throws(() => readCalls(Buffer.from(SESSION)), refusal('invalid-argument', /`text` must be a string/));
});

test('deep nesting is refused without a trap', () => {
  assert.throws(() => readCalls('{"a":'.repeat(100_000)), { code: 'damaged-session' });
});

test('the slim entry reads the same', async () => {
  await slim.load(readFileSync(new URL(import.meta.resolve('agent-remit/remit.wasm'))));
  assert.deepEqual(slim.readCalls(SESSION), readCalls(SESSION));
});
