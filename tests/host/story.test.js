import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { projectFolder, remit, serve } from './support.js';

const SETTINGS = `features:
  human_messaging: true
members:
  - { email: owner@example.com, role: owner }
  - { email: reviewer@example.com, name: Reviewer, role: member, agents: [ops] }
  - { email: approver@example.com, name: Approver, role: member, agents: [ops] }
  - { email: bystander@example.com, role: manager, agents: [ops] }
`;

test('an agent asks two people, they answer, and the answer returns', async (t) => {
  const server = await serve(t, projectFolder(t, { 'host.yaml': SETTINGS }), ['--settings', 'host.yaml']);
  const { projectId, tokens, session: parent } = server;
  const run = async (token, ...args) => {
    const { code, stdout, stderr } = await remit([...args, '--json'], server.env(token));
    assert.equal(code, 0, stderr);
    return JSON.parse(stdout);
  };
  const waitsOn = async (token) => {
    const [conversation] = await server.client(token).project(projectId).sessions.askedYou();
    const { identity } = await server.client(token).validateToken();
    return conversation.metadata.awaiting_reply_from.includes(identity.user_id);
  };

  const people = ['Reviewer@example.com', 'approver@example.com'];
  const asked = await run(parent.token, 'send', ...people, 'May', 'I retire the export job?', '--name', 'Export job');
  const id = asked.session_id;
  const url = `http://127.0.0.1:3000/projects/${projectId}/sessions/${id}`;
  assert.deepEqual(
    Object.entries(asked),
    Object.entries({ kind: 'people', session_id: id, project_id: projectId, to: people, url }),
  );
  for (const token of [tokens.reviewer, tokens.approver]) {
    const rows = await run(token, 'sessions', 'ls', '--asked');
    assert.deepEqual(
      rows.map((row) => [row.session_id, row.name]),
      [[id, 'Export job']],
    );
  }

  await run(tokens.reviewer, 'send', id, 'Yes, after Friday.');
  assert.deepEqual([await waitsOn(tokens.reviewer), await waitsOn(tokens.approver)], [false, true]);
  await run(tokens.approver, 'send', id, '-p', '[MESSAGE from Reviewer <reviewer@example.com>]\n\nAgreed.');
  assert.equal(await waitsOn(tokens.approver), false);

  const { session: conversation } = JSON.parse((await server.printed('stdout', /\n(.+)\n/))[1]);
  const report = await run(conversation.token, 'send', parent.id, 'Both agree, after Friday.');
  const asOwner = (sessionId) => server.client(tokens.owner).session(projectId, sessionId);
  const [received] = (await asOwner(parent.id).transcript({ detail: 'full' })).messages;
  assert.deepEqual(report, { kind: 'session', session_id: parent.id, message_id: received.id, queued: true });
  assert.equal(
    received.text,
    `[MESSAGE from session ${id} "Export job" — sent by another agent, not by a person. ` +
      `Reply with \`kortix send ${id} "…"\`.]\n\nBoth agree, after Friday.`,
  );

  const authors = async (sessionId) =>
    (await asOwner(sessionId).conversation()).messages.map(({ author }) => author.email ?? author.session_id);
  assert.deepEqual(await authors(parent.id), [id]);
  assert.deepEqual(await authors(id), [parent.id, 'reviewer@example.com', 'approver@example.com']);

  const bystander = server.client(tokens.bystander);
  const hidden = bystander.session(projectId, id);
  const reads = [hidden.get, hidden.transcript, hidden.messageAuthors, hidden.prompts.list, hidden.start];
  for (const call of [...reads, () => hidden.update({ name: 'Mine' }), () => hidden.message('Me too')]) {
    await assert.rejects(call(), { status: 404 });
  }
  assert.deepEqual(await run(tokens.bystander, 'sessions', 'ls'), []);
  const refused = await remit(['send', id, 'Me too', '--json'], server.env(tokens.bystander));
  assert.deepEqual([refused.code, refused.stdout], [1, '']);
  assert.match(refused.stderr, /was not found/);
});

test('the official MCP client lists the tool and opens a conversation', async (t) => {
  const { url, projectId, tokens, client } = await serve(t, projectFolder(t));
  const mcp = new Client({ name: 'test', version: '1' });
  const requestInit = { headers: { authorization: `Bearer ${tokens.owner}` } };
  await mcp.connect(new StreamableHTTPClientTransport(new URL('/v1/mcp', url), { requestInit }));
  t.after(() => mcp.close());

  const { tools } = await mcp.listTools();
  assert.deepEqual(
    tools.map(({ name, inputSchema }) => [name, inputSchema.required]),
    [['send_message', ['text']]],
  );
  const to = ['reviewer@example.com'];
  const result = await mcp.callTool({
    name: 'send_message',
    arguments: { to, project_id: projectId, text: 'Ship it?' },
  });
  const [conversation] = await client(tokens.reviewer).project(projectId).sessions.askedYou();
  assert.deepEqual(JSON.parse(result.content[0].text), {
    session_id: conversation.session_id,
    project_id: projectId,
    to,
  });
  assert.equal(conversation.name, 'Ship it?');
});
