import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  ApiError,
  BillingError,
  featureDisabledKey,
  isBillingError,
  isFeatureDisabledError,
  listRoles,
  RequestTooLargeError,
} from 'agent-remit/client';
import { controlTime, page, READY, rejection, reply, scripted, serve } from './support.js';

const errorFor = (step) => rejection(scripted([step]).project.sessions.create());

test('the message and the code come from the first field that has one', async () => {
  for (const [body, message, code] of [
    [{ message: 'm', error: 'e', code: 'c', error_code: 'x' }, 'm', 'c'],
    [{ error: 'e', detail: 'd', code: '', error_code: 'x' }, 'e', 'x'],
    [{ error: true, detail: 'd', reason: 'r' }, 'd', '400'],
    [{ error: '', detail: { message: 'dm', error_code: 'dx' }, reason: 'r' }, 'dm', 'dx'],
    [{ message: 7, reason: 'r' }, 'r', '400'],
    [['a'], 'HTTP 400: ', '400'],
    ['text', 'HTTP 400: ', '400'],
  ]) {
    const error = await errorFor(reply(400, body));
    assert.deepEqual([error.message, error.code, error.status], [message, code, 400]);
    assert.deepEqual([error.data, error.details, error.detail], [body, body, body.detail]);
  }
});

test('a refusal is read as JSON whatever its label, and its other fields stay in data', async () => {
  const error = await errorFor(page(403, '{"code":"denied","action":"project.read","name":"x"}'));
  assert.deepEqual(
    [error.name, error.code, error.action, error.data.action],
    ['ApiError', 'denied', undefined, 'project.read'],
  );
});

test("a gateway's page is an error without data", async (t) => {
  const { project } = await serve(t, [page(502, '<h1>Bad gateway</h1>')]);
  const expected = { message: 'HTTP 502: Bad Gateway', code: '502', data: null, details: undefined };
  await assert.rejects(project.sessions.create(), expected);
});

test("a gateway's page with status 200 is never taken for a list, an identity or a receipt", async (t) => {
  const { kortix, project, session } = await serve(t, [page(200, '<h1>Sign in</h1>')]);
  for (const call of [
    () => project.sessions.listPage(),
    () => project.sessions.askedYou(),
    () => project.fill({ layout: () => ({}) }),
    () => session.message('Hello'),
    () => session.conversation(),
    () => listRoles('a'),
  ]) {
    await assert.rejects(call(), { code: 'UNEXPECTED_REPLY' });
  }
  assert.equal((await kortix.validateToken()).valid, false);
  assert.equal(await project.agentCeiling('ops'), 'unknown');
});

test('402 and 431 have classes of their own', async () => {
  const billing = await errorFor(reply(402, { error: 'No credit.', code: 'out', balance: 0 }));
  assert.ok(billing instanceof BillingError && isBillingError(billing) && !(billing instanceof ApiError));
  assert.deepEqual([billing.name, billing.status, billing.code], ['BillingError', 402, undefined]);
  assert.deepEqual(billing.detail, { error: 'No credit.', code: 'out', balance: 0, message: 'No credit.' });
  assert.deepEqual((await errorFor(page(402, 'Pay'))).detail, { message: 'HTTP 402: ' });

  const large = await errorFor(page(431, ''));
  assert.ok(large instanceof RequestTooLargeError && !isBillingError(large));
  assert.deepEqual([large.status, Object.keys(large.detail)], [431, ['message', 'suggestion']]);
});

test('a flag that is off is recognised by status and code', async () => {
  const body = { code: 'feature_disabled', feature: 'human_messaging' };
  const error = await errorFor(reply(403, body));
  assert.equal(error.feature, undefined);
  assert.deepEqual([isFeatureDisabledError(error), error.feature], [true, 'human_messaging']);
  assert.equal(featureDisabledKey(error), 'human_messaging');
  for (const other of [await errorFor(reply(400, body)), { status: 403, ...body }, null]) {
    assert.deepEqual([isFeatureDisabledError(other), featureDisabledKey(other)], [false, null]);
  }
});

test("an ApiError's message survives JSON", () => {
  const error = new ApiError('Gone.', { status: 410 });
  assert.deepEqual(JSON.parse(JSON.stringify(error)), { name: 'ApiError', message: 'Gone.', status: 410 });
});

test('JSON that does not parse is an error without a status, and is not retried', async () => {
  const host = scripted([reply(200, '{', { 'Content-Type': 'application/json' })]);
  const error = await rejection(host.session.get());
  assert.deepEqual([error instanceof ApiError, error.name, error.status], [true, 'SyntaxError', undefined]);
  assert.deepEqual([host.requests.length, host.errors], [1, [error]]);
});

test('onError hears nothing of refusals that pass, or of quiet calls', async (t) => {
  controlTime(t);
  for (const [status, code, heard] of [
    [501, 'feature_not_supported', 0],
    [503, 'request_deadline', 0],
    [503, 'git_mirror_unavailable', 0],
    [409, 'model_not_servable', 0],
    [409, 'provision_in_flight', 0],
    [500, 'request_deadline', 1],
    [402, 'out', 1],
  ]) {
    const host = scripted([reply(status, { code })]);
    await assert.rejects(host.session.get());
    assert.equal(host.errors.length, heard, `${status} ${code}`);
  }
  const { kortix, project, session, errors } = scripted([reply(403, {})]);
  const calls = [session.start(), session.get({ showErrors: false }), project.detail(), listRoles('a')];
  for (const call of [...calls, project.files.read('a'), project.files.list()].map(rejection)) await call;
  assert.equal((await kortix.validateToken()).error.status, 403);
  assert.deepEqual(errors, []);
});

test('onAccessRemedy hears of a refusal that another sign-in cures', async () => {
  const heard = [];
  for (const code of ['account_mfa_required', 'project_role_insufficient', 'sso_required']) {
    const { project } = scripted([reply(403, { code })], { onAccessRemedy: (code) => heard.push(code) });
    await assert.rejects(project.detail(), { code });
  }
  assert.deepEqual(heard, ['account_mfa_required', 'sso_required']);
});

test('onError is told which call failed, and cannot change the outcome', async (t) => {
  const onError = t.mock.fn(() => assert.fail('broken observer'));
  await assert.rejects(scripted([reply(404, {})], { onError }).session.get(), { status: 404 });
  assert.deepEqual(onError.mock.calls[0].arguments[1], { method: 'GET', endpoint: '/projects/p/sessions/s' });
});

test('whatever fetch gives or a host says, every call settles with a value or an Error', async (t) => {
  controlTime(t);
  const json = [null, 0, 'a', [], [null, 1], {}, { messages: [null], agents: [null], authors: 1, config: 1 }];
  const fetches = [
    ...json.flatMap((body) => [200, 400].map((status) => async () => Response.json(body, { status }))),
    ...[undefined, 'a', {}, { status: 200 }, { status: 500, headers: 1, text: 1 }].map((value) => () => value),
    () => new Response(null, { status: 204 }),
    () => Response.error(),
    () => Promise.reject(Object.create(null)),
    () => Promise.reject(Symbol('why')),
    () => assert.fail('thrown at once'),
  ];
  for (const broken of fetches) {
    const fetch = (url) => (url.includes('/start') ? Response.json(READY) : broken());
    const { project, session } = scripted([], { fetch });
    const calls = [
      ...['get', 'detail'].map((name) => project[name]()),
      ...['create', 'listPage', 'askedYou'].map((name) => project.sessions[name]()),
      ...['get', 'conversation', 'messages'].map((name) => session[name]()),
      project.sessions.iterate().next(),
      project.agentCeiling('ops'),
      session.send('Hello'),
      session.answerPermission('per_1', 'once'),
    ];
    for (const { status, reason } of await Promise.allSettled(calls)) {
      assert.ok(status === 'fulfilled' || reason instanceof ApiError || reason.code === 'invalid-argument', reason);
    }
  }
});
