import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inspect } from 'node:util';
import { ApiError, AuthError } from 'agent-remit/client';
import { controlTime, READY, rejection, reply, scripted, serve, TOKEN, until } from './support.js';

const UNAUTHORIZED = reply(401, { error: true, message: 'Expired.', status: 401 });
const onlyFresh = ({ headers }) => (headers.authorization === 'Bearer fresh' ? { ok: true } : UNAUTHORIZED);
const tokensOf = (host) => host.requests.map(({ headers }) => headers.authorization.slice('Bearer '.length));
const inTurn = (...tokens) => {
  return async () => (tokens.length > 1 ? tokens.shift() : tokens[0]);
};

test('after a 401 a create is repeated once, with a different token', async (t) => {
  const getToken = Object.assign(inTurn('stale', 'fresh'), { invalidate: t.mock.fn() });
  const host = await serve(t, onlyFresh, { getToken });
  assert.deepEqual(await host.project.sessions.create({ name: 'A' }), { ok: true });
  assert.deepEqual(tokensOf(host), ['stale', 'fresh']);
  assert.deepEqual(host.requests[1].body, { name: 'A' });
  assert.deepEqual(getToken.invalidate.mock.calls[0].arguments, ['stale']);
});

test("after a 401, one person's write is never sent with another's token", async () => {
  const jwt = (sub, n) => `e30.${Buffer.from(JSON.stringify({ sub, n, name: '>>>???' })).toString('base64url')}.x`;
  const keys = ['kortix_pat_one', 'kortix_pat_two'];
  for (const [tokens, users, repeatsWrite, repeatsRead] of [
    [[jwt('a', 1), jwt('a', 2)], [], true, true],
    [[jwt('a', 1), jwt('b', 2)], [], false, false],
    [[jwt('a', 1), jwt('b', 2)], ['a', 'a'], false, false],
    [[jwt('a', 1), keys[1]], [], false, true],
    [keys, [], false, true],
    [keys, ['a', 'a'], true, true],
    [['one', 'two'], ['a', 'b'], false, false],
    [['one', 'two'], ['a', null], false, false],
  ]) {
    for (const source of ['getUserId', 'identityKey']) {
      const repeats = async (call) => {
        const [getToken, who] = [inTurn(...tokens), inTurn(...users)];
        const options =
          source === 'getUserId'
            ? { getToken, getUserId: who }
            : { getToken: Object.assign(getToken, { identityKey: who }) };
        const { session, requests } = scripted([UNAUTHORIZED], options);
        await assert.rejects(call(session), { status: 401 });
        return requests.length === 2;
      };
      const outcome = [await repeats((session) => session.update({})), await repeats((session) => session.get())];
      assert.deepEqual(outcome, [repeatsWrite, repeatsRead], `${tokens} ${users}`);
    }
  }
});

test('a 401 stands when there is no better token', async (t) => {
  const time = controlTime(t);
  for (const [given, sent, pauses] of [
    [['stale'], ['stale'], []],
    [['stale', 'other', 'fresh'], ['stale', 'other'], []],
    [['stale', null, null, 'fresh'], ['stale'], [200]],
    [['stale', 'a\nb'], ['stale'], [200]],
  ]) {
    const host = await serve(t, onlyFresh, { getToken: inTurn(...given) });
    const error = await rejection(host.session.get());
    assert.ok(error instanceof ApiError && !(error instanceof AuthError));
    assert.deepEqual([error.status, error.message, tokensOf(host)], [401, 'Expired.', sent]);
    assert.deepEqual(time.pauses.splice(0), pauses);
  }
});

test('a getter that has nothing is asked once more, even if invalidate throws', async (t) => {
  const getToken = Object.assign(inTurn('stale', '', 'fresh'), { invalidate: () => assert.fail('broken') });
  assert.deepEqual(await (await serve(t, onlyFresh, { getToken })).session.get(), { ok: true });
});

test('concurrent 401s share one refresh', async (t) => {
  let token = 'stale';
  let replies = 0;
  const getToken = t.mock.fn(async () => token);
  const invalidate = t.mock.fn(async () => {
    await until(() => replies === 5);
    await new Promise(setImmediate);
    token = 'fresh';
  });
  const counting = (url, init) => fetch(url, init).finally(() => replies++);
  const host = await serve(t, onlyFresh, {
    getToken: Object.assign(() => getToken(), { invalidate }),
    fetch: counting,
  });
  const results = await Promise.all(Array.from({ length: 5 }, () => host.session.get()));
  assert.deepEqual(results, Array(5).fill({ ok: true }));
  assert.deepEqual([invalidate.mock.callCount(), getToken.mock.callCount(), host.requests.length], [1, 6, 10]);
});

test('a 401 that comes after the refresh has ended shares it too, unless its request began later', async (t) => {
  let token = 'stale';
  const invalidate = t.mock.fn(() => {
    token = 'fresh';
  });
  let firstIsDone = false;
  const late = (request) => until(() => firstIsDone).then(() => onlyFresh(request));
  const getToken = Object.assign(async () => token, { invalidate });
  const host = scripted([onlyFresh, late, onlyFresh], { getToken });
  const [first, second] = [host.session.get(), host.session.get()];
  await first;
  firstIsDone = true;
  assert.deepEqual(await second, { ok: true });
  assert.deepEqual([invalidate.mock.callCount(), tokensOf(host)], [1, ['stale', 'stale', 'fresh', 'fresh']]);

  token = 'stale';
  await host.session.get();
  assert.equal(invalidate.mock.callCount(), 2);
});

test('a refresh that hangs does not hold up the next one', async (t) => {
  const time = controlTime(t);
  const hanging = new Promise(() => {});
  const host = scripted(onlyFresh, { getToken: inTurn('stale', hanging, 'stale', 'fresh') });
  const first = rejection(host.project.sessions.create());
  await until(() => time.limits.size === 2);
  time.expire();
  assert.equal((await first).code, 'TIMEOUT');
  assert.deepEqual(await host.project.sessions.create(), { ok: true });
});

test('health never repeats after a 401, and other sandbox requests do', async () => {
  const getToken = inTurn('a', 'b', 'c', 'd');
  const host = scripted([READY, UNAUTHORIZED, UNAUTHORIZED, { messages: [] }], { getToken });
  await host.session.start();
  assert.equal((await host.session.health()).status, 401);
  assert.deepEqual(await host.session.messages(), { messages: [], hasMore: false });
  assert.deepEqual(tokensOf(host), ['a', 'b', 'c', 'd']);
});

test('a token that cannot be sent is refused, and not quoted', async (t) => {
  for (const token of ['secret\r\nX-Extra: 1', 'secret€', 'secret\0', 'secret\ud800', 42, { token: 'secret' }]) {
    const host = await serve(t, [{}], { getToken: async () => token });
    const error = await rejection(host.session.get());
    assert.ok(error instanceof AuthError);
    assert.doesNotMatch(inspect(error), /secret/);
    assert.deepEqual(host.requests, []);
  }
});

test('a token as it is read from a file works', async (t) => {
  const host = await serve(t, onlyFresh, { getToken: async () => '\ufefffresh\r\n' });
  assert.deepEqual(await host.session.get(), { ok: true });
});

test('a getter that throws fails the call at once', async () => {
  const host = scripted([{}], { getToken: () => JSON.parse('{') });
  const error = await rejection(host.session.get());
  assert.deepEqual([error instanceof ApiError, error.name, host.errors], [true, 'SyntaxError', [error]]);
});

test('no error contains the token, even when the host or fetch quotes it', async (t) => {
  controlTime(t);
  const thrown = (error) => () => Promise.reject(error);
  for (const step of [
    reply(403, { message: `Bad ${TOKEN}`, code: TOKEN, detail: { sent: [TOKEN] } }),
    reply(402, { message: TOKEN }),
    reply(200, `<${TOKEN}>`, { 'Content-Type': 'application/json' }),
    thrown(new TypeError(`"Bearer ${TOKEN}" is refused`)),
    thrown(new Error('failed', { cause: new Error(TOKEN) })),
    thrown(Object.assign(new Error('failed'), { config: { headers: { authorization: TOKEN } } })),
    thrown(TOKEN),
  ]) {
    assert.doesNotMatch(inspect(await rejection(scripted([step]).session.get()), { depth: 9 }), /kortix_pa/);
  }
  const { session } = scripted([READY, thrown(new TypeError(`"Bearer ${TOKEN}" is refused`))]);
  await session.start();
  await assert.rejects(session.health(), { name: 'TypeError', message: '"Bearer [token]" is refused' });
});
