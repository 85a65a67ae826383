import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';

const root = new URL('../..', import.meta.url);
const runNode = async (...args) => (await promisify(execFile)(process.execPath, args, { cwd: root })).stdout;

test('the e-mail example is held, confirmed after a restart, and delivered once', async () => {
  const output = await runNode('examples/email-gate/run.js');
  assert.deepEqual(output.match(/(?<=^Inbox: )\d+/gm), ['0', '1', '1']);
  assert.match(output, /^Delivered to supplier@example\.org: Order 1042$/m);
});

test("the AI SDK example runs, holds, hears the person's reason, and pays what was approved", async () => {
  const output = await runNode('examples/ai-sdk/run.js');
  assert.deepEqual(output.match(/^INV.*/gm), [
    'INV-1, 40 euros: completed',
    'INV-2, 900 euros: awaiting_end_user',
    'INV-2, 450 euros: awaiting_end_user',
  ]);
  assert.match(output, /^Paid: INV-1: 40, INV-2: 450$/m);
});

test("an action's input types its executor, kinds and target", async () => {
  const options = [
    '--ignoreConfig',
    '--noEmit',
    '--strict',
    '--skipLibCheck',
    '--module',
    'nodenext',
    '--target',
    'es2022',
  ];
  const checked = runNode('node_modules/typescript/bin/tsc', ...options, 'tests/gate/types.ts');
  assert.equal(await checked.catch(({ stdout, message }) => stdout || message), '');
});

test("the manual's examples, run in order as one program, print what their comments say", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), 'remit-gate-'));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  const manual = ['docs/guides/gate.md', 'docs/gate.md']
    .map((page) => readFileSync(new URL(page, root), 'utf8'))
    .join('');
  const program = Array.from(manual.matchAll(/^```js\n(.*?)^```/gms), ([, code]) => code).join('\n');
  const promised = Array.from(program.matchAll(/console\.log\(.*\); \/\/ (.*)/g), ([, line]) => line);
  assert.ok(promised.length > 0);

  const output = await runNode(
    '--input-type=module',
    '--eval',
    `process.chdir(${JSON.stringify(folder)});\n${program}`,
  );
  assert.deepEqual(output.trimEnd().split('\n'), promised);
});
