import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ApiError, isRuntimeReady, runtimeSupports, SessionStartError } from 'agent-remit/client';
import { controlTime, drop, page, READY, rejection, reply, scripted, serve, TOKEN } from './support.js';

const START = 'POST /v1/projects/p/sessions/s/start';
const BOX = '/v1/p/box/8000';
const STARTING = { stage: 'starting', retriable: true };
const RUNTIME = {
  runtimeSessionId: 'ses_1',
  opencodeSessionId: 'ses_1',
  runtimeUrl: `http://localhost${BOX}`,
  sandboxId: 'box',
};

test('start rejects for a lasting refusal, and gives null for anything else', async (t) => {
  for (const status of [400, 402, 403, 404]) {
    const error = await rejection(scripted([reply(status, { error: 'No.', code: 'why' })]).session.start());
    assert.ok(error instanceof SessionStartError);
    assert.deepEqual([error.message, error.status, error.code, error.terminal], ['No.', status, 'why', true]);
  }
  for (const step of [reply(408, {}), reply(429, {}), page(503, 'Down'), drop]) {
    const host = await serve(t, [step]);
    assert.deepEqual([await host.session.start(), host.requests.length], [null, 1]);
  }
  assert.equal(await scripted([], { getToken: () => null }).session.start(), null);
});

test('a 404 is not final for a session just created without a prompt', async () => {
  const { kortix, project } = scripted([{ session_id: 'quiet' }, { session_id: 'prompted' }, reply(404, {})]);
  await project.sessions.create();
  await project.sessions.create({ initial_prompt: 'Go.' });
  assert.equal(await kortix.session('p', 'quiet').start(), null);
  await assert.rejects(kortix.session('p', 'prompted').start(), SessionStartError);
});

test('ensureReady polls in one shared loop, then remembers for every handle of that client', async (t) => {
  const time = controlTime(t);
  const older = { ...READY, runtime_session_id: null, opencode_session_id: 'ses_1' };
  const { kortix, session, lines } = scripted([reply(503, {}), STARTING, older]);
  const again = () => kortix.session('p', 's').ensureReady();
  assert.deepEqual(await Promise.all([session.ensureReady(), again()]), [RUNTIME, RUNTIME]);
  assert.deepEqual(await again(), RUNTIME);
  assert.deepEqual([lines(), time.pauses], [Array(3).fill(`${START}?wait_ms=30000`), [1000, 1000]]);
  assert.equal((await scripted([]).session.health()).status, 0);
});

test('ensureReady gives up at its limit, and can be called again', async (t) => {
  const time = controlTime(t);
  const { session, lines } = scripted([STARTING, STARTING, STARTING, READY]);
  await assert.rejects(session.ensureReady({ readyTimeoutMs: 1400 }), {
    name: 'ApiError',
    code: 'RUNTIME_UNAVAILABLE',
  });
  assert.deepEqual(
    [lines(), time.pauses],
    [
      [`${START}?wait_ms=1400`, `${START}?wait_ms=400`, START],
      [1000, 400],
    ],
  );
  assert.deepEqual(await session.ensureReady(), RUNTIME);
});

test('ensureReady stops at an answer that will not change', async () => {
  for (const [answer, expected] of [
    [
      { stage: 'failed', retriable: true, failure: { message: 'No disk.' } },
      { code: 'RUNTIME_UNAVAILABLE', message: /No disk/ },
    ],
    [{ ...STARTING, retriable: false }, { code: 'RUNTIME_UNAVAILABLE' }],
    [{ ...READY, sandbox: { external_id: null } }, { code: 'RUNTIME_UNAVAILABLE' }],
    [{ ...READY, runtime_session_id: null }, { code: 'RUNTIME_UNAVAILABLE' }],
    [reply(403, {}), SessionStartError],
  ]) {
    const host = scripted([answer]);
    await assert.rejects(host.session.ensureReady(), expected);
    assert.equal(host.requests.length, 1);
  }
});

test("one caller's abort does not end another's wait for the sandbox", async () => {
  const controller = new AbortController();
  const { session } = scripted(() => controller.abort() ?? READY);
  const [aborted, kept] = [session.messages({ signal: controller.signal }), session.ensureReady()];
  await assert.rejects(aborted, { code: 'ABORTED' });
  assert.deepEqual(await kept, RUNTIME);
});

test('health sends nothing until the sandbox is known, then resolves for every status', async (t) => {
  let token = TOKEN;
  const script = [READY, { runtimeReady: true }, reply(503, { retry: true }), page(502, '<p>'), drop];
  const { session, requests, errors } = await serve(t, script, { getToken: () => token });
  assert.deepEqual(await session.health(), { status: 0, ok: false, health: null, body: '' });
  await session.start();

  const healthy = await session.health({ headers: new Headers({ 'X-Request-Id': '7' }) });
  assert.deepEqual(healthy, { status: 200, ok: true, health: { runtimeReady: true }, body: '{"runtimeReady":true}' });
  const { url, headers } = requests[1];
  assert.deepEqual(
    [url, headers.authorization, headers['content-type'], headers['x-request-id']],
    [`${BOX}/kortix/health`, `Bearer ${TOKEN}`, undefined, '7'],
  );
  assert.deepEqual(await session.health(), { status: 503, ok: false, health: { retry: true }, body: '{"retry":true}' });
  assert.deepEqual(await session.health(), { status: 502, ok: false, health: null, body: '<p>' });
  await assert.rejects(session.health(), (error) => error instanceof TypeError && !(error instanceof ApiError));
  await assert.rejects(session.health({ headers: { a: 'b\nc' } }), { code: 'invalid-argument' });
  token = null;
  assert.deepEqual(await session.health(), { status: 401, ok: false, health: null, body: '' });
  assert.deepEqual([requests.length, errors], [5, []]);
});

test('health times out once', async (t) => {
  const time = controlTime(t);
  const { session, requests } = await serve(t, [READY, time.expire]);
  await session.start();
  await assert.rejects(session.health(), { name: 'TimeoutError' });
  assert.equal(requests.length, 2);
});

test('a feature is assumed until a daemon lists its session features', () => {
  for (const [capabilities, expected] of [
    [undefined, true],
    [null, true],
    [[], true],
    [['file.import'], true],
    [['file.import', 'session.fork'], true],
    [['session.compact'], false],
    [['session.not-yet-invented'], false],
  ]) {
    assert.equal(runtimeSupports(capabilities, 'session.fork'), expected, String(capabilities));
  }
});

test('what is not a list of capabilities is refused', () => {
  for (const wrong of [{ ok: true, health: { capabilities: ['session.compact'] } }, 'session.compact', false]) {
    assert.throws(() => runtimeSupports(wrong, 'session.fork'), { code: 'invalid-argument' });
  }
  assert.throws(() => runtimeSupports([]), { code: 'invalid-argument' });
});

test('ensureReady leaves the host alone for as long as it asks, up to 10 seconds', async (t) => {
  const time = controlTime(t);
  const busy = (seconds) => reply(429, {}, { 'Retry-After': seconds });
  await scripted([busy('4'), busy('600'), READY]).session.ensureReady();
  assert.deepEqual(time.pauses, [4000, 10_000]);
});

test('pendingPermissions gives one shape for both kinds of daemon', async () => {
  const asked = { permission: 'bash', patterns: ['make deploy'], always: ['make *'], metadata: {} };
  for (const [capabilities, route, body] of [
    [[], 'permission', [{ id: 'per_1', ...asked }]],
    [['runtime.actions.v1'], 'kortix/runtime/pending', { permissions: [{ id: 'per_1', payload: asked }] }],
  ]) {
    const { session, lines } = scripted([READY, { capabilities }, body, reply(503, {}), page(200, '<p>')]);
    assert.deepEqual(await session.pendingPermissions(), [{ id: 'per_1', ...asked }]);
    assert.equal(lines().at(-1), `GET ${BOX}/${route}`);
    await assert.rejects(session.pendingPermissions(), { status: 503 });
    await assert.rejects(session.pendingPermissions(), { code: 'UNEXPECTED_REPLY' });
  }
});

test('readiness is the flag, or else the status', () => {
  const ready = [{ runtimeReady: true, status: 'down' }, { status: 'ok' }, {}];
  const not = [
    null,
    { runtimeReady: false, status: 'ok' },
    ...['starting', 'down', 'error'].map((status) => ({ status })),
  ];
  assert.deepEqual([ready.filter(isRuntimeReady), not.filter(isRuntimeReady)], [ready, []]);
});

test('messages pages backwards, on whichever route the daemon has', async () => {
  const all = Array.from({ length: 500 }, (_, index) => ({ info: { id: `m${index}` } }));
  for (const missing of [reply(404, {}), page(200, '<html>')]) {
    const { session, lines } = scripted(({ url }) => {
      if (!url.includes('/opencode/')) return url.includes('/start') ? READY : missing;
      const query = new URLSearchParams(url.split('?')[1]);
      const end = query.has('before') ? Number(query.get('before').slice(1)) : all.length;
      const start = Math.max(0, end - query.get('limit'));
      return { messages: all.slice(start, end), has_more: start > 0 };
    });
    assert.deepEqual(await session.messages({ limit: 250 }), { messages: all.slice(250), hasMore: true });
    assert.deepEqual(lines().slice(1), [
      `GET ${BOX}/kortix/runtime/messages/ses_1?limit=200`,
      `GET ${BOX}/kortix/opencode/messages/ses_1?limit=200`,
      `GET ${BOX}/kortix/opencode/messages/ses_1?limit=50&before=m300`,
    ]);
    assert.deepEqual(await session.messages({ limit: Infinity }), { messages: all, hasMore: false });
  }
});

test('messages stops when the daemon ignores before', async () => {
  const messages = [{ info: { id: 'm' } }];
  const { session, lines } = scripted([READY, { messages, has_more: true }]);
  assert.deepEqual(await session.messages({ limit: 900, conversationId: 'a:b' }), { messages, hasMore: true });
  assert.equal(lines().at(-1), `GET ${BOX}/kortix/runtime/messages/a%3Ab?limit=200&before=m`);
});

test('a failure in the sandbox has a status and no code, and gets one attempt', async () => {
  const { session, requests, errors } = scripted([READY, reply(503, { code: 'sandbox_not_ready' })]);
  for (const call of [() => session.messages(), () => session.answerPermission('per_1', 'once')]) {
    const error = await rejection(call());
    assert.deepEqual([error instanceof ApiError, error.status, error.code], [true, 503, undefined]);
  }
  assert.deepEqual([requests.length, errors], [4, []]);
});

test('answerPermission picks its route by a probe that is kept for 5 minutes, unless it failed', async (t) => {
  const time = controlTime(t);
  const probes = [reply(502, {}), { capabilities: ['runtime.actions.v1'] }, { capabilities: [] }];
  const host = scripted(({ url }) =>
    url.includes('/start') ? READY : url.endsWith('/health') ? probes.shift() : true,
  );
  const answer = () => host.session.answerPermission('a/b', 'once');
  assert.equal(await host.session.answerPermission('a/b', 'reject', 'No.'), undefined);
  await Promise.all([answer(), answer()]);
  time.now += 299_999;
  await answer();
  time.now += 1;
  await answer();

  const probe = `GET ${BOX}/kortix/health`;
  const older = `POST ${BOX}/permission/a%2Fb/reply`;
  const newer = `POST ${BOX}/kortix/runtime/permissions/a%2Fb/reply`;
  assert.deepEqual(host.lines().slice(1), [probe, older, probe, newer, newer, newer, probe, older]);
  assert.deepEqual(
    [host.requests[2].body, host.requests[4].body],
    [{ reply: 'reject', message: 'No.' }, { reply: 'once' }],
  );
  assert.equal(host.requests[2].headers['content-type'], 'application/json');
});
