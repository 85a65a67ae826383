import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { promisify } from 'node:util';

const root = new URL('../..', import.meta.url);

/** What the manual leaves to its reader: a host, here the local one behind the global `fetch`. */
const SETTING = String.raw`
  import { createHost } from 'agent-remit/host';
  const host = await createHost({
    files: {
      'kortix.yaml': 'kortix_version: 2\ndefault_agent: ops\nenv: { optional: [PAGER_KEY] }\nagents:\n  ops: { tools: all }\n',
      'agents/ops.md': '---\npermission:\n  bash: ask\n---\nYou run jobs.\n',
    },
    members: [{ email: 'owner@example.com', name: 'Owner', role: 'owner' }],
  });
  globalThis.fetch = host.fetch;
  const backendUrl = 'http://localhost/v1';
  const { projectId } = host;
  const getToken = () => host.token('owner@example.com');
`;
const A_CHANGE_REQUEST = String.raw`
  import { createKortix } from 'agent-remit/client';
  const kortix = createKortix({ backendUrl, getToken });
  host.push('draft', { 'agents/ops.md': '---\npermission:\n  bash: allow\n---\nYou run jobs.\n' });
  await kortix.project(projectId).changeRequests.open({ title: 'Stop asking', head_ref: 'draft' });
`;

for (const [page, setting, output] of [
  ['client.md', '', 'Someone: Rotate the logs.\nOwner: Keep last week.\nask true []\n'],
  ['saving.md', A_CHANGE_REQUEST, 'true kortix.yaml\nops wider\n'],
]) {
  test(`the examples of ${page} run, as one program, against the local host`, async () => {
    const manual = readFileSync(new URL(`docs/${page}`, root), 'utf8');
    const examples = Array.from(manual.matchAll(/^```js\n(.*?)^```/gms), ([, code]) => code);
    const args = ['--input-type=module', '--eval', [SETTING, setting, ...examples].join('\n')];
    const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: root });
    assert.equal(stdout, output);
  });
}
