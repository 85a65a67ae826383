// `remit serve`, saved to and read from over a real socket.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { readSessionLog } from '../../npm/dist/cli/host/session-log.js';
import { manifest, projectFolder, remit, serve } from './support.js';

test('a save never touches the disk, and outlives an edit to another file there', async (t) => {
  const dir = projectFolder(t);
  const server = await serve(t, dir);
  const project = server.client(server.tokens.owner).project(server.projectId);
  await project.setAgentScope('ops', { env: 'all' });
  writeFileSync(join(dir, 'agents/ops.md'), 'Edited.\n');
  await server.printed('stderr', /Reloaded/);
  const { block } = await project.agentConfig.get('ops');
  assert.deepEqual([block.secrets, block.behavior.prompt], ['all', 'Edited.\n']);
  assert.equal(readFileSync(join(dir, 'kortix.yaml'), 'utf8'), manifest());
});

test("a command gets a session's log as Kortix exports it, or an error that names the cause", async (t) => {
  const { url, projectId, session, tokens, client } = await serve(t, projectFolder(t));
  await client(tokens.owner).session(projectId, session.id).message('Hello');
  delete process.env.KORTIX_CLI_TOKEN;
  process.env.KORTIX_TOKEN = tokens.owner;
  const flags = { host: url, project: projectId };
  const { schema, threads } = JSON.parse(await readSessionLog(session.id, flags));
  assert.deepEqual([schema, threads[0].messages[0].blocks[0].text], ['kortix.session/2', 'Hello']);
  const args = ['replay', 'ops', '--session', session.id, '--host', url, '--project', projectId];
  const replayed = await remit(args, { KORTIX_TOKEN: tokens.owner }, projectFolder(t));
  assert.match(replayed.stdout, /^0 calls: 0 allowed/);
  await assert.rejects(readSessionLog(projectId, flags), { name: 'RemitError', message: /no such session.*404/ });
});
