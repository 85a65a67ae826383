import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { MAIN } from '../../npm/test/cli/remit.js';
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

test("the host page's shell lines carry a question and its answer", async (t) => {
  const { env, session, tokens, url, printed } = await serve(t, projectFolder(t));
  const variables = {
    ...process.env,
    ...env(session.token),
    KORTIX_API_URL: `${url}/v1`,
    NODE: process.execPath,
    MAIN,
  };
  Object.assign(variables, { OWNER_TOKEN: tokens.owner, REVIEWER_TOKEN: tokens.reviewer, FIRST_SESSION: session.id });
  const run = (lines) =>
    execFileSync('bash', ['-ec', `remit() { "$NODE" "$MAIN" "$@"; }\n${lines.join('\n')}`], {
      env: variables,
      stdio: 'pipe',
    });
  const [ask, ...rest] = example('sh').split('\n');
  run([ask]);
  const { id, token } = JSON.parse((await printed('stdout', /\n(.+)\n/))[1]).session;
  Object.assign(variables, { CONVERSATION: id, CONVERSATION_TOKEN: token });
  assert.match(String(run(rest)), /"text":"\[MESSAGE from session .*They agree\."/);
});
