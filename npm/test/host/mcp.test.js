import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BYSTANDER, REVIEWER, start } from './support.js';

const rpc = (who, method, params) => who.expect(200, 'POST', '/v1/mcp', { jsonrpc: '2.0', id: 7, method, params });
const sendMessage = async (who, args) =>
  (await rpc(who, 'tools/call', { name: 'send_message', arguments: args })).result;

test('the transport keeps no state and answers in plain JSON', async () => {
  const { owner } = await start();
  const version = async (protocolVersion) =>
    (await rpc(owner, 'initialize', { protocolVersion })).result.protocolVersion;
  assert.deepEqual([await version('2025-03-26'), await version('1999')], ['2025-03-26', '2025-06-18']);
  assert.deepEqual(await rpc(owner, 'ping'), { jsonrpc: '2.0', id: 7, result: {} });
  assert.equal((await rpc(owner, 'resources/list')).error.code, -32601);
  assert.equal(await owner.expect(202, 'POST', '/v1/mcp', { method: 'notifications/initialized' }), undefined);
  const batch = await owner.expect(400, 'POST', '/v1/mcp', [{ id: 1, method: 'ping' }]);
  assert.deepEqual([batch.id, batch.error.code], [null, -32600]);

  const get = await owner.call('GET', '/v1/mcp');
  assert.deepEqual([get.status, get.headers.get('allow')], [405, 'POST']);
  const { status, headers, body } = await owner.call('POST', '/v1/mcp', {}, { authorization: '' });
  assert.deepEqual([status, body.error], [401, 'unauthorized']);
  assert.equal(
    headers.get('www-authenticate'),
    'Bearer resource_metadata="http://localhost/.well-known/oauth-protected-resource/v1/mcp", scope="kortix"',
  );
});

test('send_message writes to a session as the caller', async () => {
  const { owner, person } = await start();
  const conversation = await owner.ask([REVIEWER]);
  const { session_id } = conversation;
  const text = JSON.stringify({ queued: true, session_id }, null, 2);
  assert.deepEqual(await sendMessage(person(REVIEWER), { session_id, text: 'Yes' }), {
    content: [{ type: 'text', text }],
  });
  assert.equal((await owner.texts(conversation))[1], `[MESSAGE from The Reviewer <${REVIEWER}>]\n\nYes`);
});

test('bad arguments and refusals are tool errors', async () => {
  const { host, owner, person, agentOf } = await start();
  const parent = await owner.create();
  const child = await agentOf(parent).create();
  const [session_id, project_id, text] = [parent.session_id, host.projectId, 'Hello'];
  for (const [who, args, expected] of [
    [owner, undefined, /must be an object/],
    [owner, { text }, /Give either/],
    [owner, { text, to: [REVIEWER] }, /Give either/],
    [owner, { text, session_id, project_id, to: [REVIEWER] }, /Give either/],
    [owner, { text, session_id, from: REVIEWER }, /unknown field `from`/],
    [owner, { text: ' ', session_id }, /^HTTP 400\n/],
    [owner, { text, project_id, to: ['nobody@example.com'] }, /^HTTP 404\n\{.*PARTICIPANT_NOT_FOUND/],
    [person(BYSTANDER), { text, session_id }, /^HTTP 404\n/],
    [agentOf(child), { text, session_id }, /^HTTP 404\n/],
  ]) {
    const { isError, content } = await sendMessage(who, args);
    assert.equal(isError, true);
    assert.match(content[0].text, expected);
  }
  assert.equal((await rpc(owner, 'tools/call', { name: 'other' })).result.isError, true);
  assert.deepEqual(await owner.texts(parent), []);
});

test('an internal failure is a JSON-RPC error', async () => {
  const { host, owner } = await start();
  host.close();
  const { id, error } = await rpc(owner, 'ping');
  assert.deepEqual([id, error.code], [7, -32603]);
});
