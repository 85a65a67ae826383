import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { projectFolder, serve } from './support.js';

const page = readFileSync(new URL('../../docs/host.md', import.meta.url), 'utf8').replaceAll('\r\n', '\n');
const example = (language) => new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``).exec(page)[1];

test("the host page's first example passes its own assertions", () => {
  const options = { input: example('js'), cwd: new URL('.', import.meta.url), encoding: 'utf8' };
  assert.equal(
    execFileSync(process.execPath, ['--input-type=module'], options),
    'reviewer@example.com says: Yes, after Friday.\n',
  );
});

test("the host page's settings file is accepted", async (t) => {
  const { tokens, output } = await serve(t, projectFolder(t, { 'host.yaml': example('yaml') }), [
    '--settings',
    'host.yaml',
  ]);
  assert.deepEqual([Object.keys(tokens), output.stderr], [['owner', 'reviewer'], '']);
});
