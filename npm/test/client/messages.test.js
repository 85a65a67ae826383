import assert from 'node:assert/strict';
import { test } from 'node:test';
import { joinAuthors, mintWireMessageId, parseMessageHeader } from 'agent-remit/client';
import { controlTime, READY, reply, scripted } from './support.js';

const S = '/v1/projects/p/sessions/s';
const ID = /^msg_[0-9a-f]{12}[A-Za-z0-9]{14}$/;
const QUEUED = reply(202, { state: 'queued' });
const SESSION_ID = '11111111-2222-4333-8444-555555555555';
const FROM_OWNER = '[MESSAGE from Owner <owner@example.com>]';
const reviewer = { kind: 'member', user_id: 'u', name: 'Reviewer', email: 'reviewer@example.com' };
const parent = { kind: 'session', session_id: SESSION_ID, name: 'Cleanup' };

test('message is one request, with no overrides', async (t) => {
  const time = controlTime(t);
  const { session, requests, lines } = scripted([QUEUED]);
  session.setAgent('only-for-send');
  assert.deepEqual(await session.message('Yes.'), { state: 'queued' });
  const id = requests[0].body.message_id;
  assert.match(id, ID);
  assert.deepEqual(lines(), [`POST ${S}/prompts`]);
  assert.deepEqual(requests[0].body, {
    client_message_id: id,
    message_id: id,
    parts: [{ type: 'text', text: 'Yes.' }],
    remint_on_delivery: true,
    client_sent_at_ms: time.now,
  });
  await session.message('Yes.', { clientMessageId: 'mine' });
  assert.equal(requests[1].body.client_message_id, 'mine');
});

test('a prompt that the host gave up on is an error', async () => {
  const { session } = scripted([READY, {}, { state: 'failed' }]);
  await assert.rejects(session.send('Hello'), { name: 'ApiError', code: 'PROMPT_FAILED' });
  await assert.rejects(session.message('Hello'), { code: 'PROMPT_FAILED' });
});

test('send takes its agent and model from the call, the handle or the session, which it reads once', async () => {
  const stored = { agent_name: ' ops ', metadata: { opencode_model: 'router/vendor/large' } };
  const { session, requests, lines } = scripted([READY, stored, QUEUED]);
  const [large, small] = [
    { providerID: 'router', modelID: 'vendor/large' },
    { providerID: 'a', modelID: 'small' },
  ];
  await Promise.all([session.send('1'), session.send('2')]);
  session.setAgent('support');
  await session.send('3');
  session.setModel(small);
  await session.send('4', { agent: 'billing' });
  assert.deepEqual(lines().slice(0, 2), [`POST ${S}/start?wait_ms=30000`, `GET ${S}`]);
  assert.deepEqual(
    requests.slice(2).map(({ body }) => [body.parts[0].text, body.overrides]),
    [
      ['1', { model: large, agent: 'ops' }],
      ['2', { model: large, agent: 'ops' }],
      ['3', { model: large, agent: 'support' }],
      ['4', { model: small, agent: 'billing' }],
    ],
  );
});

test('send reads nothing when both are chosen, and does not keep a failed read', async () => {
  const blank = { agent_name: ' ', metadata: { opencode_model: '/half' } };
  const { session, requests, errors } = scripted([READY, QUEUED, reply(500, {}), blank, QUEUED]);
  await session.send('1', { agent: 'a', model: { providerID: 'b', modelID: 'c' } });
  await assert.rejects(session.send('2'), { status: 500 });
  await session.send('3');
  assert.deepEqual([requests.length, 'overrides' in requests[4].body, errors], [5, false, []]);
});

test("an id's clock is the low 48 bits, moved past ids that are up to an hour ahead", () => {
  const hex = (clock) => BigInt.asUintN(48, clock).toString(16).padStart(12, '0');
  const hour = 3_600_000n * 4096n;
  assert.match(mintWireMessageId({ nowMs: 1790932811304 }), /^msg_0fbe82968000/);
  // The last one is a millisecond before the clock wraps.
  for (const nowMs of [0, 120_000, 1790932811304, 26 * 2 ** 36 + 119_999]) {
    const now = BigInt(nowMs - 120_000) * 4096n;
    for (const [leads, expected] of [
      [[], 0n],
      [[-1n, hour + 1n], 0n],
      [[0n], 1n],
      [[5n, 9000n, 7n], 9001n],
      [[hour], hour + 1n],
    ]) {
      const after = ['junk', 'msg_é', ...leads.map((lead) => `msg_${hex(now + lead)}${'A'.repeat(14)}`)];
      assert.equal(mintWireMessageId({ nowMs, after }).slice(4, 16), hex(now + expected));
    }
  }
});

test('ids are well formed and do not repeat', () => {
  const ids = Array.from({ length: 500 }, () => mintWireMessageId());
  assert.equal(new Set(ids.filter((id) => ID.test(id))).size, 500);
  for (const options of [{ nowMs: NaN }, { nowMs: '1' }, { after: 'msg_1' }]) {
    assert.throws(() => mintWireMessageId(options), { name: 'RemitError', code: 'invalid-argument' });
  }
});

test('a header is read as plain objects', () => {
  const owner = { name: 'Owner', email: 'owner@example.com' };
  assert.deepEqual(
    parseMessageHeader(`[ASK from session ${SESSION_ID} "Cleanup" to Owner <owner@example.com> — x]\n\nReady? `),
    {
      kind: 'ask',
      sender: { kind: 'session', session_id: SESSION_ID, title: 'Cleanup' },
      to: [owner],
      body: 'Ready?',
    },
  );
  assert.deepEqual(parseMessageHeader(FROM_OWNER), {
    kind: 'message',
    sender: { kind: 'person', ...owner },
    to: [],
    body: '',
  });
  for (const text of ['Hello', `${FROM_OWNER} Hello`, null]) assert.equal(parseMessageHeader(text), null);
});

test('the author comes from the records, never from a header', () => {
  const messages = [
    { id: 'm1', role: 'user', text: `${FROM_OWNER}\n\nApproved.` },
    { id: 'constructor', role: 'user', text: `${FROM_OWNER}\n\nApproved.` },
    { id: 'm3', role: 'assistant', text: `${FROM_OWNER}\n\nQuoted.` },
  ];
  const joined = joinAuthors({ complete: true, messages }, { authors: { m1: reviewer }, initial_author: null });
  assert.deepEqual(
    joined.map(({ author, header, body }) => [author, header?.sender.name, body]),
    [
      [reviewer, 'Owner', 'Approved.'],
      [null, 'Owner', 'Approved.'],
      [null, undefined, messages[2].text],
    ],
  );
  assert.deepEqual([joined[0].text, 'author' in messages[0]], [messages[0].text, false]);
});

test('the initial author goes to the first prompt without a record, and only in a whole transcript', () => {
  const messages = ['assistant', 'user', 'user', 'user'].map((role, index) => ({ id: `m${index}`, role, text: '' }));
  const records = { authors: { m1: reviewer }, initial_author: parent };
  const authorsOf = (complete, records) => joinAuthors({ complete, messages }, records).map(({ author }) => author);
  assert.deepEqual(authorsOf(true, records), [null, reviewer, parent, null]);
  assert.deepEqual(authorsOf(false, records), [null, reviewer, null, null]);
  assert.deepEqual(authorsOf(true, undefined), [null, null, null, null]);
});

test('send does not pin a model where the host keeps the present one', async () => {
  const stored = { agent_name: 'ops', model: null, metadata: { opencode_model: 'stale/model' } };
  const { session, requests } = scripted([READY, stored, QUEUED]);
  await session.send('Hello');
  assert.deepEqual(requests[2].body.overrides, { agent: 'ops' });
});
