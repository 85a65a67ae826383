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

test("the manual's examples, run in order as one program, print what their comments say", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), 'remit-gate-'));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  const manual = readFileSync(new URL('docs/gate.md', root), 'utf8');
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
