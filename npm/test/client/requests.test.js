// What goes on the wire for each route, and what comes back.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as client from 'agent-remit/client';
import { READY, reply, scripted, serve, TOKEN } from './support.js';

const P = '/v1/projects/p';
const S = `${P}/sessions/s`;
const IAM = '/v1/accounts/a/iam';
const ask = { participants: ['Owner@example.com'], initial_prompt: 'Ready?' };
const prompt = { clientMessageId: 'c', messageId: 'm', parts: [] };
const wirePrompt = { client_message_id: 'c', message_id: 'm', parts: [] };

test('each call sends its route and body, and gives the reply untouched', async (t) => {
  const body = JSON.parse('{"__proto__":{"a":1},"unknown":null,"snake_case":[]}');
  const { project, session, requests, lines } = await serve(t, [body]);
  for (const [call, line, sent] of [
    [() => project.sessions.create(), `POST ${P}/sessions`, {}],
    [() => project.sessions.create(ask), `POST ${P}/sessions`, ask],
    [() => project.get(), `GET ${P}`],
    [() => project.detail(), `GET ${P}/detail`],
    [() => project.updateFeatureFlag('f', null), `PATCH ${P}/features`, { feature: 'f', enabled: null }],
    [() => project.files.read('a b/c&d.md', 'main'), `GET ${P}/files/content?path=a+b%2Fc%26d.md&ref=main`],
    [() => project.files.list(), `GET ${P}/files`],
    [() => project.files.list({ ref: 'r', path: 'agents' }), `GET ${P}/files?ref=r&path=agents`],
    [() => project.access.list(), `GET ${P}/access`],
    [() => session.get(), `GET ${S}`],
    [() => session.update({ name: null }), `PATCH ${S}`, { name: null }],
    [() => session.messageAuthors(), `GET ${S}/message-authors`],
    [() => session.start(), `POST ${S}/start`, {}],
    [() => session.start(1500.9), `POST ${S}/start?wait_ms=1500`, {}],
    [
      () => session.start({ waitMs: 5, keepStopped: true, intentAgeMs: 0 }),
      `POST ${S}/start?wait_ms=5&keep_stopped=1&intent_age_ms=0`,
      {},
    ],
    [
      () => session.prompts.create({ ...prompt, delivery: 'queue' }),
      `POST ${S}/prompts`,
      { ...wirePrompt, delivery: 'queue' },
    ],
    [
      () => session.transcript({ limit: 0, chars: 80, detail: 'full' }),
      `GET ${S}/transcript?limit=0&chars=80&detail=full`,
    ],
    [() => session.prompts.list(), `GET ${S}/prompts`],
    [() => session.prompts.create({ ...prompt, remintOnDelivery: false }), `POST ${S}/prompts`, wirePrompt],
    [
      () =>
        session.prompts.create({ ...prompt, overrides: { agent: 'a' }, clientSentAtMs: 5.7, placement: 'composer' }),
      `POST ${S}/prompts`,
      { ...wirePrompt, overrides: { agent: 'a' }, client_sent_at_ms: 5, placement: 'composer' },
    ],
    [() => client.getRolePermissions('a', 'builtin:user'), `GET ${IAM}/roles/builtin:user/permissions`],
  ]) {
    assert.deepEqual(await call(), body, line);
    assert.deepEqual([lines().at(-1), requests.at(-1).body], [line, sent]);
  }
});

test('the top-level reads give the inner list, from the most recent global client', async () => {
  scripted([reply(500, {})]);
  const host = scripted([{ agents: [1], assignments: [2], roles: [3] }]);
  scripted([reply(500, {})], {}, { global: false });
  const filter = { principalType: 'user', scopeId: 'p', roleId: 'r', objectId: null, includeExpired: true };
  assert.deepEqual(await client.listAgentIdentities('a'), [1]);
  assert.deepEqual(await client.listAssignments('a', filter), [2]);
  assert.deepEqual(await client.listRoles('a'), [3]);
  assert.deepEqual(await client.listProjectAgentIdentities('p'), [1]);
  assert.deepEqual(host.lines(), [
    `GET ${IAM}/agent-identities`,
    `GET ${IAM}/assignments?principal_type=user&scope_id=p&role_id=r&include_expired=true`,
    `GET ${IAM}/roles`,
    `GET ${P}/agent-identities`,
  ]);
});

test('validateToken gives the identity', async () => {
  const { kortix, lines } = scripted([{ user_id: 'u' }]);
  assert.deepEqual(await kortix.validateToken(), { valid: true, identity: { user_id: 'u' } });
  assert.deepEqual(lines(), ['GET /v1/accounts/me']);
});

test("detail fills in the default agent from an older host's field", async () => {
  for (const [config, expected] of [
    [{ default_agent: 'a', open_code_default_agent: 'b' }, 'a'],
    [{ default_agent: null, open_code_default_agent: 'b' }, 'b'],
    [{}, null],
  ]) {
    assert.equal((await scripted([{ config }]).project.detail()).config.default_agent, expected);
  }
});

test('a body is JSON, text or a Blob, as its label says', async () => {
  const labelled = (type) => scripted([reply(200, '[1]', { 'Content-Type': type })]).session.get();
  assert.deepEqual(await labelled('Application/JSON; charset=utf-8'), [1]);
  assert.equal(await labelled('text/plain'), '[1]');
  assert.ok((await labelled('application/octet-stream')) instanceof Blob);
});

test('fetch gets a URL string, and no header that was not asked for', async (t) => {
  const usual = { Authorization: `Bearer ${TOKEN}`, 'Content-Type': 'application/json' };
  for (const [options, url, credentials, headers] of [
    [{ backendUrl: 'http://localhost/v1//' }, `http://localhost${P}`, 'omit', usual],
    [{ backendUrl: '/api/', clientVersion: ' ', clientSource: 'other' }, '/api/projects/p', 'same-origin', usual],
    [
      { credentialHeader: 'X-Key', clientVersion: ' 1.2 ', clientSource: 'cli' },
      `http://localhost${P}`,
      'omit',
      {
        'X-Key': TOKEN,
        'Content-Type': 'application/json',
        'X-Kortix-Client-Version': '1.2',
        'X-Kortix-Client': 'cli',
      },
    ],
  ]) {
    const fetch = t.mock.fn(async () => Response.json({}));
    await scripted([], { ...options, fetch }).project.get();
    const [call] = fetch.mock.calls;
    const [sentUrl, { signal: _, ...init }] = call.arguments;
    assert.deepEqual([call.this, sentUrl, init], [undefined, url, { method: 'GET', credentials, headers }]);
  }
});

test('an id stays one segment of the path', async (t) => {
  const { kortix, lines } = await serve(t, [{}]);
  for (const id of ['../../accounts/me', 'a?b#c', '%2e%2e', '..\\x', '.\t.', 'é 🙂']) {
    await kortix.session(id, id).get();
    assert.equal(lines().at(-1), `GET /v1/projects/${encodeURIComponent(id)}/sessions/${encodeURIComponent(id)}`);
  }
  await kortix.project('\ud800').get();
  assert.equal(lines().at(-1), 'GET /v1/projects/%EF%BF%BD');
});

test("nor can a host's ids change the path", async () => {
  const host = scripted([{ ...READY, sandbox: { external_id: '../x' }, runtime_session_id: 'a/b' }, { messages: [] }]);
  await host.session.messages();
  assert.equal(host.lines()[1], 'GET /v1/p/..%2Fx/8000/kortix/runtime/messages/a%2Fb');
});

test('no call lets an option vanish', async () => {
  const { project, session, requests } = scripted([{}]);
  const typo = { agnet: 'ops' };
  const { sessions, files, changeRequests } = project;
  for (const call of [
    ...[project.get, project.detail, project.toolCalls, project.access.list, project.git.branches],
    ...[sessions.list, sessions.listPage, sessions.askedYou, files.list, files.listDirectory, changeRequests.list],
    ...[session.get, session.start, session.ensureReady, session.messages, session.pendingPermissions],
    ...[session.log, session.exportLog, session.transcript, session.conversation, session.messageAuthors],
    ...[session.prompts.create, session.prompts.list],
    ...[session.send, session.message, project.agentCeiling, project.setAgentScope, client.listAssignments].map(
      (call) => (options) => call('a', options),
    ),
    (options) => sessions.iterate(options).next(),
  ]) {
    await assert.rejects(call(typo), { code: 'invalid-argument', message: /no option `agnet`/ }, String(call));
  }
  assert.deepEqual(requests, []);
});

test('a wrong argument is a rejection, and nothing is sent', async () => {
  const { kortix, project, session, requests, errors } = scripted([{}]);
  const circular = {};
  circular.metadata = circular;
  const withOptions = (options) => scripted(() => assert.fail('sent'), options).session;
  for (const call of [
    ...['', '.', '..', undefined, 7].flatMap((id) => [
      () => kortix.project(id).get(),
      () => kortix.project(id).agentCeiling('ops'),
      () => kortix.session('p', id).start(),
      () => kortix.session('p', id).health(),
      () => session.answerPermission(id, 'once'),
    ]),
    () => project.sessions.create(circular),
    () => project.sessions.create({ metadata: { count: 1n } }),
    () => project.agentCeiling(),
    () => project.fill({}),
    () => session.message({ text: 'Hello' }),
    () => session.send(),
    () => session.get({ signal: new AbortController() }),
    () => withOptions({ backendUrl: 'api.example.com/v1' }).get(),
    () => withOptions({ clientVersion: '1\n2' }).get(),
    () => withOptions({ credentialHeader: 'X Key' }).ensureReady(),
  ]) {
    await assert.rejects(call(), (error) => error instanceof client.RemitError && error.code === 'invalid-argument');
  }
  assert.deepEqual([requests, errors], [[], []]);
  for (const options of [undefined, { getToken: () => 't' }, { backendUrl: '/v1', getToken: 't' }]) {
    assert.throws(() => client.createKortix(options), { code: 'invalid-argument' });
  }
});
