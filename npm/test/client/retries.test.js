// Timeouts, retries and aborts, against a real server.
import assert from 'node:assert/strict';
import { getEventListeners, once } from 'node:events';
import { describe, test } from 'node:test';
import { ApiError, AuthError } from 'agent-remit/client';
import { controlTime, drop, hang, page, READY, rejection, reply, scripted, serve } from './support.js';

const CALLS = {
  GET: ({ session }, options) => session.get(options),
  POST: ({ project }, options) => project.sessions.create({}, options),
  PATCH: ({ session }, options) => session.update({}, options),
};

const JSON_LABEL = { 'Content-Type': 'application/json' };
const cut = (status) => (_, response) => {
  response.writeHead(status, JSON_LABEL).write('{"a":', () => response.destroy());
};

for (const [method, call] of Object.entries(CALLS)) {
  const [attempts, pauses] = method === 'GET' ? [3, [250, 500]] : [1, []];

  describe(method, () => {
    for (const status of [502, 503, 504]) {
      test(`${status} gets ${attempts} attempt(s)`, async (t) => {
        const time = controlTime(t);
        const host = await serve(t, [reply(status, {})]);
        const error = await rejection(call(host));
        assert.equal(error.status, status);
        assert.deepEqual([host.requests.length, time.pauses, host.errors], [attempts, pauses, [error]]);
        assert.equal(time.limits.size, 0);
      });
    }

    test(`a body that stalls gets ${attempts} attempt(s), and each connection is closed`, async (t) => {
      const time = controlTime(t);
      const closed = [];
      const expiring = (url, init) => fetch(url, init).finally(() => setImmediate(time.expire));
      const stall = (_, response) => {
        closed.push(once(response, 'close'));
        response.writeHead(200, JSON_LABEL).write('{"slow":');
      };
      const host = await serve(t, stall, { fetch: expiring });
      await assert.rejects(call(host), { code: 'TIMEOUT' });
      assert.deepEqual([host.requests.length, time.pauses], [attempts, pauses]);
      await Promise.all(closed);
    });

    test(`a body that is cut off gets ${attempts} attempt(s)`, async (t) => {
      controlTime(t);
      const host = await serve(t, cut(200));
      const error = await rejection(call(host));
      assert.deepEqual([error instanceof ApiError, error.name, error.status], [true, 'TypeError', undefined]);
      assert.equal(host.requests.length, attempts);
    });

    test(`a 429 with Retry-After gets ${attempts} attempt(s)`, async (t) => {
      const time = controlTime(t);
      const host = await serve(t, [reply(429, { code: 'rate_limit_exceeded' }, { 'Retry-After': '3' })]);
      const error = await rejection(call(host));
      assert.deepEqual([error.code, error.response.headers.get('Retry-After')], ['rate_limit_exceeded', '3']);
      assert.deepEqual([host.requests.length, time.pauses], [attempts, pauses.map(() => 3000)]);
    });

    test(`a dropped connection gets ${attempts} attempt(s)`, async (t) => {
      const time = controlTime(t);
      const host = await serve(t, [drop]);
      const error = await rejection(call(host));
      assert.ok(error instanceof ApiError);
      assert.deepEqual([error.name, error.status, error.code], ['TypeError', undefined, undefined]);
      assert.equal(error.cause.code, 'UND_ERR_SOCKET');
      assert.deepEqual([host.requests.length, time.pauses, host.errors], [attempts, pauses, [error]]);
    });

    test(`a hang gets ${attempts} attempt(s), and each connection is closed`, async (t) => {
      const time = controlTime(t);
      const closed = [];
      const host = await serve(t, (_, response) => {
        closed.push(once(response, 'close'));
        time.expire();
      });
      const error = await rejection(call(host));
      const endpoint = host.requests[0].url.slice('/v1'.length);
      assert.deepEqual(
        [error.name, error.code, error.status, error.timeout, error.endpoint, error.url],
        ['ApiError', 'TIMEOUT', undefined, 30_000, endpoint, `${host.origin}/v1${endpoint}`],
      );
      assert.deepEqual([host.requests.length, time.pauses, host.errors], [attempts, pauses, []]);
      await Promise.all(closed);
    });

    for (const status of [400, 404, 408, 429, 500, 501]) {
      test(`${status} is not retried`, async (t) => {
        const host = await serve(t, [reply(status, {})]);
        await assert.rejects(call(host), { status });
        assert.equal(host.requests.length, 1);
      });
    }

    test('an abort is not retried', async (t) => {
      const controller = new AbortController();
      const host = await serve(t, () => controller.abort());
      await assert.rejects(call(host, { signal: controller.signal }), { name: 'AbortError', code: 'ABORTED' });
      assert.deepEqual([host.requests.length, host.errors], [1, []]);
    });

    test('without a token, nothing is sent', async (t) => {
      for (const token of [null, '', undefined, ' \n']) {
        const getToken = t.mock.fn(async () => token);
        const host = await serve(t, [{}], { getToken });
        const error = await rejection(call(host));
        assert.ok(error instanceof AuthError && error instanceof ApiError);
        assert.deepEqual([error.name, error.code, error.status], ['AuthError', 'NO_SESSION', undefined]);
        assert.deepEqual([getToken.mock.callCount(), host.requests, host.errors], [1, [], []]);
      }
    });
  });
}

test('a read gets through after a dropped connection and a gateway page, with a token for each attempt', async (t) => {
  let tokens = 0;
  const host = await serve(t, [drop, page(502, '<h1>Down</h1>'), { ok: 1 }], { getToken: () => `t${++tokens}` });
  assert.deepEqual(await host.session.get(), { ok: 1 });
  assert.deepEqual(
    host.requests.map(({ headers }) => headers.authorization),
    ['Bearer t1', 'Bearer t2', 'Bearer t3'],
  );
  assert.deepEqual(host.errors, []);
});

test('the last outcome is the one reported', async (t) => {
  controlTime(t);
  const host = await serve(t, [reply(503, { code: 'first' }), drop, page(504, '<h1>Slow</h1>')]);
  await assert.rejects(host.session.get(), {
    status: 504,
    code: '504',
    message: 'HTTP 504: Gateway Timeout',
    data: null,
  });
});

test('the limit covers getToken, and a fetch that ignores its signal', async (t) => {
  const time = controlTime(t);
  const never = () => new Promise(() => time.expire());
  for (const options of [{ getToken: never }, { fetch: never }]) {
    await assert.rejects(scripted([{}], options).project.sessions.create(), { code: 'TIMEOUT' });
  }
});

test('Retry-After sets the pause, and past 10 seconds the refusal stands at once', async (t) => {
  const time = controlTime(t);
  for (const [header, pauses] of [
    [() => '10', [10_000]],
    [() => '0', [250]],
    [() => 'soon', [250]],
    [() => new Date(time.now + 5000).toUTCString(), [5000]],
    [() => '11', []],
    [() => '9'.repeat(30), []],
  ]) {
    time.now = 1_790_000_000_000;
    const { session } = await serve(t, [reply(503, {}, { 'Retry-After': header() }), { status: 'done' }]);
    const { status } = await session.get().catch((error) => error);
    assert.deepEqual([status, time.pauses.splice(0)], [pauses.length > 0 ? 'done' : 503, pauses], header());
  }
});

test('a body that stalls can be aborted, for any reason', async (t) => {
  const controller = new AbortController();
  const aborting = (url, init) => fetch(url, init).finally(() => setImmediate(() => controller.abort('text')));
  const stall = (_, response) => void response.writeHead(200, JSON_LABEL).write('{"slow":');
  const { session } = await serve(t, stall, { fetch: aborting });
  await assert.rejects(session.get({ signal: controller.signal }), { code: 'ABORTED' });
});

test('a body that fails with what is not an error is a network failure', async () => {
  const fetch = async () => new Response(new ReadableStream({ pull: (stream) => stream.error('gone') }));
  await assert.rejects(scripted([], { fetch }).project.sessions.create(), { name: 'ApiError', message: 'gone' });
});

test('a refusal whose body is cut off keeps its status', async (t) => {
  await assert.rejects((await serve(t, cut(409))).project.sessions.create(), { status: 409, data: null });
});

test('any abort reason gives the same error, and health rejects with the reason itself', async (t) => {
  for (const reason of ['text', null, 0, Symbol('why'), { code: 'x', class: 'y' }, Object.create(null)]) {
    let controller = new AbortController();
    const host = await serve(t, [READY, () => controller.abort(reason)]);
    await host.session.start();
    await assert.rejects(host.session.get({ signal: controller.signal }), { code: 'ABORTED' });
    controller = new AbortController();
    assert.equal(await rejection(host.session.health({ signal: controller.signal })), reason);
  }
});

test('an abort before the call, or between attempts, sends nothing more', async (t) => {
  const time = controlTime(t);
  const host = await serve(t, [reply(503, {}), hang]);
  await assert.rejects(host.session.get({ signal: AbortSignal.abort() }), { code: 'ABORTED' });
  assert.equal(host.requests.length, 0);

  const controller = new AbortController();
  time.onPause = () => controller.abort();
  await assert.rejects(host.session.get({ signal: controller.signal }), { code: 'ABORTED' });
  assert.equal(host.requests.length, 1);
});

test("a finished call leaves no listener on the caller's signal", async (t) => {
  controlTime(t);
  const { signal } = new AbortController();
  await scripted([reply(503, {}), {}]).session.get({ signal });
  assert.deepEqual(getEventListeners(signal, 'abort'), []);
});
