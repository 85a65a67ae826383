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
      'kortix.yaml': 'kortix_version: 2\ndefault_agent: ops\nagents:\n  ops: { tools: all }\n',
      'agents/ops.md': '---\npermission:\n  bash: ask\n---\nYou run jobs.\n',
    },
    members: [{ email: 'owner@example.com', name: 'Owner', role: 'owner' }],
    features: { human_messaging: true },
  });
  globalThis.fetch = host.fetch;
  const backendUrl = 'http://localhost/v1';
  const { projectId } = host;
  const getToken = () => host.token('owner@example.com');
`;

test("the manual's examples run, as one program, against the local host", async () => {
  const manual = readFileSync(new URL('docs/client.md', root), 'utf8');
  const examples = Array.from(manual.matchAll(/^```js\n(.*?)^```/gms), ([, code]) => code);
  const args = ['--input-type=module', '--eval', [SETTING, ...examples].join('\n')];
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: root });
  assert.equal(stdout, 'Owner: May I retire the export job?\nOwner: Yes, after Friday.\nask true []\n');
});
