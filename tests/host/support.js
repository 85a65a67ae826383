import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createKortix } from 'agent-remit/client';

const REMIT = fileURLToPath(new URL('../../npm/dist/cli/main.js', import.meta.url));
const CLEAN_ENV = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('KORTIX_')));

export const manifest = (permissions = 'project.session.start, project.session.read') => `kortix_version: 2
default_agent: ops
agents:
  ops:
    kortix_permissions: [${permissions}]
`;

/** A folder that holds a project and `files`, until the test ends. */
export function projectFolder(t, files = {}) {
  const dir = mkdtempSync(join(tmpdir(), 'remit-serve-'));
  t.after(() => rmSync(dir, { recursive: true, force: true }));
  mkdirSync(join(dir, 'agents'));
  const project = { 'kortix.yaml': manifest(), 'agents/ops.md': 'You run routine jobs.\n' };
  for (const [name, text] of Object.entries({ ...project, ...files })) writeFileSync(join(dir, name), text);
  return dir;
}

export function remit(args, env = {}, cwd = undefined) {
  return new Promise((resolve) => {
    execFile(process.execPath, [REMIT, ...args], { env: { ...CLEAN_ENV, ...env }, cwd }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

/** Runs `remit serve` on a free port until the test ends. `printed` waits for its output to match. */
export function launch(t, dir, args = []) {
  const child = spawn(process.execPath, [REMIT, 'serve', '--port', '0', ...args], { cwd: dir, env: CLEAN_ENV });
  const exited = once(child, 'close');
  const stop = async (signal = 'SIGTERM') => {
    child.kill(signal);
    return (await exited)[0];
  };
  t.after(() => stop());
  const output = { stdout: '', stderr: '' };
  for (const stream of Object.keys(output))
    child[stream].setEncoding('utf8').on('data', (text) => (output[stream] += text));

  async function printed(stream, pattern) {
    while (!pattern.test(output[stream])) {
      const hasEnded = await Promise.race([once(child[stream], 'data').then(() => false), exited]);
      assert.ok(!hasEnded, `The server ended without printing ${pattern}:\n${output.stderr}`);
    }
    return pattern.exec(output[stream]);
  }
  return { output, printed, stop };
}

/** As `launch`, with what the server says about itself. */
export async function serve(t, dir, args = []) {
  const server = launch(t, dir, ['--json', ...args]);
  const { url, project_id: projectId, members, session } = JSON.parse((await server.printed('stdout', /.*\n/))[0]);
  return {
    ...server,
    url,
    projectId,
    session,
    tokens: Object.fromEntries(members.map(({ email, token }) => [email.split('@')[0], token])),
    env: (token) => ({ KORTIX_API_URL: url, KORTIX_PROJECT_ID: projectId, KORTIX_TOKEN: token }),
    client: (token) => createKortix({ backendUrl: `${url}/v1`, getToken: async () => token }),
  };
}

/** Serves `handler` on loopback until the test ends, and gives its origin. */
export async function listen(t, handler) {
  const server = createServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}
