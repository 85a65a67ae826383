import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createHost, createMemoryHostStore } from 'agent-remit/host';
import { at, FILES, MEMBERS, OWNER, start } from './support.js';

const MiB = 1024 * 1024;
const nested = (depth) => `${'['.repeat(depth)}${']'.repeat(depth)}`;

test('a malformed body is a 400 on every route that reads one, and changes nothing', async () => {
  const { owner } = await start();
  const session = await owner.create();
  const before = await owner.read('/sessions');
  const routes = [
    ['POST', '/sessions'],
    ['PATCH', at(session)],
    ['PUT', at(session, '/sharing')],
    ['POST', at(session, '/prompts')],
    ['PATCH', '/features'],
    ['POST', '/v1/mcp'],
  ];
  const bodies = [
    ...['{', 'null', '[]', '"text"', '{"name":1}', '{"name":"\\ud800"}', '{"metadata":{"n":1e999}}', '{"labels":"a"}'],
    new Uint8Array([0x7b, 0x22, 0xff, 0x22, 0x3a, 0x31, 0x7d]),
    `{"metadata":{"deep":${nested(100_000)}}}`,
    `{"runtime_context":[${'0,'.repeat(MiB)}0]}`,
    JSON.stringify({ name: 'x'.repeat(4097) }),
    JSON.stringify({ metadata: { long: 'x'.repeat(16_384) } }),
    JSON.stringify({ secrets: ['x'.repeat(16_384)] }),
    JSON.stringify({ session_id: '00000000-0000-1000-8000-000000000000' }),
  ];
  for (const [method, path] of routes) for (const body of bodies) await owner.expect(400, method, path, body);
  assert.deepEqual(await owner.read('/sessions'), before);
});

test("a prompt's fields are checked", async () => {
  const { owner } = await start();
  const session = await owner.create();
  const text = (text) => ({ type: 'text', text });
  for (const change of [
    { client_message_id: ' ' },
    { client_message_id: 'x'.repeat(129) },
    { message_id: 'msg_01' },
    { message_id: `msg_${'é'.repeat(13)}` },
    { parts: [] },
    { parts: Array(65).fill(text('x')) },
    { parts: [text(' '), text('\n')] },
    { parts: [{ type: 'text' }] },
    { parts: [{ type: 'video' }] },
    { parts: [text('x'.repeat(12 * MiB))] },
    { placement: 'elsewhere' },
    { overrides: 'billing' },
  ]) {
    const { status, body } = await owner.post(session, 'Hello', change);
    assert.deepEqual([status, body.code], [400, undefined], Object.keys(change)[0]);
  }
  assert.deepEqual(await owner.texts(session), []);
});

test('a body past 16 MiB is a 413 before it has all been read', async () => {
  const { host, owner } = await start();
  const endless = new ReadableStream({ pull: (controller) => controller.enqueue(new Uint8Array(MiB)) });
  const response = await host.fetch('http://localhost/v1/mcp', { method: 'POST', body: endless, duplex: 'half' });
  assert.equal(response.status, 413);
  await owner.expect(201, 'POST', '/sessions', '{}'.padEnd(16 * MiB));
});

test('the deepest body that is accepted can be loaded again', async () => {
  const store = createMemoryHostStore();
  const { owner } = await start({ store });
  const session = await owner.create(`{"metadata":{"deep":${nested(62)},"n":0.1234567890123456789}}`);
  assert.deepEqual((await (await start({ store })).owner.get(session)).metadata, session.metadata);
  await owner.expect(400, 'POST', '/sessions', `{"metadata":{"deep":${nested(63)}}}`);
});

test('a missing route, a missing resource and a bad token are told apart', async () => {
  const { host, owner } = await start();
  for (const path of ['/v1/workspaces/x', '/nothing', '/v1']) {
    assert.deepEqual(await owner.expect(404, 'GET', path), { error: true, message: 'Not found', status: 404 });
  }
  for (const path of ['/v1/projects/x', `/v1/projects/${crypto.randomUUID()}`, `/sessions/${crypto.randomUUID()}`]) {
    assert.equal(typeof (await owner.expect(404, 'GET', path)).error, 'string');
  }
  await owner.expect(400, 'GET', '/sessions/not-an-id');
  for (const authorization of ['', 'Bearer', 'Bearer kortix_pat_x', host.token(OWNER), `Basic ${host.token(OWNER)}`]) {
    await owner.expect(401, 'GET', '', undefined, { authorization });
  }
});

test('wrong options are refused with a code and a cause', async () => {
  const member = { email: OWNER, role: 'owner' };
  for (const [change, message] of [
    [{ files: undefined }, /`files`/],
    [{ files: { 'kortix.yaml': 1 } }, /`kortix\.yaml`/],
    [{ members: undefined }, /`members`/],
    [{ members: [{ ...member, role: 'admin' }] }, /admin/],
    [{ members: [{ ...member, email: 'owner' }] }, /not an email address/],
    [{ members: [member, { ...member, email: OWNER.toUpperCase() }] }, /listed twice/],
    [{ features: { humanMessaging: true } }, /human_messaging/],
    [{ ceilings: { ops: ['project.sesion.read'] } }, /project\.session\.read/],
    [{ feature: {} }, /`feature`/],
    [{ onPrompt: 'echo' }, /`onPrompt`/],
    [{ now: () => new Date() }, /`now`/],
    [{ store: 'host.db' }, /`store`/],
  ]) {
    await assert.rejects(createHost({ files: FILES, members: MEMBERS, ...change }), {
      code: 'invalid-argument',
      message,
    });
  }
  const { host } = await start();
  assert.throws(() => host.token('nobody@example.com'), { code: 'unknown-member' });
  assert.throws(() => host.sessionToken(undefined), { code: 'unknown-session' });
  assert.throws(() => host.setFiles(null), { code: 'invalid-argument' });
  host.close();
  assert.throws(() => host.token(OWNER), { code: 'host-closed' });
});

test('no two hosts make the same token', async () => {
  const tokens = [await start(), await start()].flatMap(({ host }) => MEMBERS.map(({ email }) => host.token(email)));
  assert.equal(new Set(tokens).size, 2 * MEMBERS.length);
  for (const token of tokens) assert.match(token, /^kortix_pat_[A-Za-z0-9]{43}$/);
});

test('a size out of range names its field, and which bound it passed', async () => {
  const { owner } = await start();
  const session = await owner.create();
  const issueOf = ({ body }) => body.issues.map(({ path, code }) => `${path} ${code}`).join();
  const list = (query) => owner.call('GET', `/sessions?${query}`);
  const update = (body) => owner.call('PATCH', at(session), body);
  for (const [response, issue] of [
    [await list('limit=201'), 'limit too_big'],
    [await list('limit=0'), 'limit too_small'],
    [await list(`q=${'q'.repeat(201)}`), 'q too_big'],
    [await list('label='), 'label too_small'],
    [await update({ labels: Array(21).fill('a') }), 'labels too_big'],
    [await update({ metadata: { note: 'n'.repeat(16_384) } }), 'metadata too_big'],
    [await owner.post(session, '', { parts: [] }), 'parts too_small'],
    [await owner.post(session, 'Hello', { client_message_id: 'i'.repeat(129) }), 'client_message_id too_big'],
  ]) {
    assert.deepEqual([response.status, issueOf(response)], [400, issue]);
  }
});
