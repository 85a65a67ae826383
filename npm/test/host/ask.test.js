import assert from 'node:assert/strict';
import { test } from 'node:test';
import { APPROVER, at, BYSTANDER, MANAGER, OUTSIDER, OWNER, outcome, REVIEWER, start, UNASSIGNED } from './support.js';

test('an ask opens a restricted conversation under the session that asked', async () => {
  const { host, owner, person, agentOf } = await start();
  const parent = await owner.create({ name: 'Fix "login" [urgent] — now' });
  const people = [await person(APPROVER).id(), await person(REVIEWER).id()];
  const created = await agentOf(parent).ask([' Approver@Example.com', REVIEWER, APPROVER], '\n May I?\nIt is old. ');

  assert.deepEqual([created.status, created.sandbox_url, created.owner_email], ['provisioning', null, null]);
  assert.deepEqual(created.sharing, { mode: 'members', memberIds: [], groupIds: [] });
  const read = await person(REVIEWER).get(created);
  assert.deepEqual([read.name, read.custom_name, read.visibility], ['May I?', null, 'restricted']);
  assert.deepEqual([read.created_by, read.parent_session_id], [await owner.id(), parent.session_id]);
  assert.deepEqual([read.is_owner, read.can_manage_lifecycle, read.initiator.label], [false, false, 'The Owner']);
  assert.deepEqual(read.sharing.memberIds, people);
  assert.deepEqual(read.participant_people[1], { user_id: people[1], name: 'The Reviewer', email: REVIEWER });
  assert.deepEqual(read.metadata, {
    name: 'May I?',
    source: 'ui',
    spawned_by_session: parent.session_id,
    participants: people,
    awaiting_reply: true,
    awaiting_reply_from: people,
  });

  const id = parent.session_id;
  assert.deepEqual(await owner.texts(created), [
    `[ASK from session ${id} "Fix login urgent now" to ${APPROVER} <${APPROVER}>, The Reviewer <${REVIEWER}> — ` +
      'the agent that asked is not in this conversation. The people named answer here. When you have their answer, ' +
      `send it back with \`kortix send ${id} "…"\`.]\n\nMay I?\nIt is old.`,
  ]);
  const pushes = host.notifications().map(({ type, email, sessionId, body }) => [type, email, sessionId, body]);
  assert.deepEqual(
    pushes,
    [APPROVER, REVIEWER].map((email) => ['question', email, created.session_id, 'May I?']),
  );
});

test("a person's ask has no parent, and its title never halves a character", async () => {
  const { owner } = await start();
  const question = `${'a'.repeat(79)}😀`;
  const created = await owner.expect(201, 'POST', '/sessions', {
    participants: [REVIEWER],
    initial_prompt: ' ',
    pending_prompt: { text: question },
  });
  assert.deepEqual([created.name, created.parent_session_id], ['a'.repeat(79), null]);
  assert.deepEqual(await owner.texts(created), [
    `[ASK from The Owner <${OWNER}> to The Reviewer <${REVIEWER}> — the people named answer here.]\n\n${question}`,
  ]);
});

test('the first check that fails is the reply, and a refusal leaves nothing behind', async () => {
  const on = await start();
  const off = await start({ features: {} });
  const ask = { participants: [REVIEWER], initial_prompt: 'May I?' };
  const [MALFORMED, DISABLED] = ['400 INVALID_PARTICIPANTS', '403 feature_disabled'];
  const rows = [
    [{ participants: [] }, MALFORMED, MALFORMED],
    [{ participants: REVIEWER }, MALFORMED, MALFORMED],
    [{ participants: null }, MALFORMED, MALFORMED],
    [{ participants: [''] }, MALFORMED, MALFORMED],
    [{ participants: Array(21).fill(REVIEWER), metadata: { name: 'x' } }, MALFORMED, MALFORMED],
    [{ metadata: { awaiting_reply: null }, agent_name: 'nobody' }, '400', '400'],
    [{ agent_name: 'nobody' }, '400 AGENT_NOT_DECLARED', '400 AGENT_NOT_DECLARED'],
    [{ pending_prompt: { text: 'x', parts: [{ type: 'text', text: 'x' }] } }, MALFORMED, DISABLED],
    [{ initial_prompt: ' \n' }, MALFORMED, DISABLED],
    ...['plain', 'a@b@c', '@b', 'a b@c', 'a,b@c', 'a@{b}', ' '].map((bad) => [
      { participants: ['nobody@example.com', bad] },
      MALFORMED,
      DISABLED,
    ]),
    [{ participants: ['ops@localhost'] }, '404 PARTICIPANT_NOT_FOUND', DISABLED],
    [{ participants: ['reviewer+x@example.com'] }, '404 PARTICIPANT_NOT_FOUND', DISABLED],
    [{ agent_name: 'billing' }, '404 PARTICIPANT_NOT_FOUND', DISABLED],
  ];
  for (const [change, ...expected] of rows) {
    const replies = await Promise.all(
      [on, off].map(({ owner }) => owner.call('POST', '/sessions', { ...ask, ...change })),
    );
    assert.deepEqual(replies.map(outcome), expected, JSON.stringify(change));
  }
  const badKey = await off.owner.call('POST', '/sessions', ask, { 'idempotency-key': 'a b' });
  assert.equal(outcome(badKey), '400 INVALID_IDEMPOTENCY_KEY');
  assert.equal((await off.owner.call('POST', '/sessions', ask)).body.feature, 'human_messaging');
  assert.deepEqual([await on.owner.list(), on.host.notifications()], [[], []]);
});

test('a refusal names every address that cannot be asked, and no other', async () => {
  const { owner } = await start();
  const participants = ['NOBODY@example.com', REVIEWER, UNASSIGNED, OUTSIDER];
  const { error } = await owner.expect(404, 'POST', '/sessions', { participants, initial_prompt: 'May I?' });
  assert.deepEqual(error.match(/\w+@example\.com/g), ['nobody@example.com', UNASSIGNED, OUTSIDER]);
});

test('the same ask is a repeat for two minutes from the first, and notifies nobody', async () => {
  const { host, clock, owner, agentOf } = await start();
  const agent = agentOf(await owner.create());
  const first = await owner.ask([REVIEWER, APPROVER]);
  const askAt = (elapsed) => {
    clock.now = Date.parse(first.created_at) + elapsed;
    return owner.ask([APPROVER.toUpperCase(), REVIEWER], ' May I? ', { name: 'Another title' });
  };
  assert.equal((await askAt(119_999)).session_id, first.session_id);
  assert.equal(host.notifications().length, 2);

  const others = [await askAt(120_000), await owner.ask([REVIEWER]), await agent.ask([REVIEWER, APPROVER])];
  others.push(await owner.ask([REVIEWER, APPROVER], 'may I?'));
  assert.equal(new Set([first, ...others].map((session) => session.session_id)).size, 5);
  assert.equal((await askAt(130_000)).session_id, others[0].session_id);

  await owner.expect(200, 'DELETE', at(others[0]));
  const afterDeletion = await owner.call('POST', '/sessions', {
    participants: [REVIEWER, APPROVER],
    initial_prompt: 'May I?',
  });
  assert.equal(outcome(afterDeletion), '409 IDEMPOTENCY_KEY_SESSION_DELETED');
});

test('an Idempotency-Key replaces the two-minute rule, and opens no session to another caller', async () => {
  const { clock, owner, person } = await start();
  const create = (who, key, extra) =>
    who.call(
      'POST',
      '/sessions',
      { participants: [REVIEWER], initial_prompt: 'May I?', ...extra },
      { 'idempotency-key': key },
    );
  const first = (await create(owner, 'one')).body;
  assert.notEqual((await create(owner, 'two')).body.session_id, first.session_id);
  clock.now += 3_600_000;
  assert.equal((await create(owner, 'one', { initial_prompt: 'Other' })).body.session_id, first.session_id);
  assert.equal(outcome(await create(owner, 'one', { secrets: ['A'] })), '409 IDEMPOTENCY_SECRETS_CONFLICT');
  assert.equal(outcome(await create(person(BYSTANDER), 'one')), '409 IDEMPOTENCY_KEY_CONFLICT');
});

test('a conversation waits on each person separately', async () => {
  const { owner, person, agentOf } = await start();
  const parent = await owner.create();
  const conversation = await agentOf(parent).ask([REVIEWER, APPROVER]);
  const waiting = async () => {
    const { awaiting_reply, awaiting_reply_from } = (await owner.get(conversation)).metadata;
    return [awaiting_reply, awaiting_reply_from];
  };
  const [reviewer, approver] = [await person(REVIEWER).id(), await person(APPROVER).id()];

  await owner.say(conversation, 'Any news?', { client_message_id: 'taken' });
  await agentOf(parent).say(conversation, 'Any news?');
  assert.equal((await person(REVIEWER).post(conversation, 'Yes', { client_message_id: 'taken' })).status, 200);
  assert.deepEqual(await waiting(), [true, [reviewer, approver]]);
  await person(REVIEWER).say(conversation, 'Yes');
  assert.deepEqual(await waiting(), [true, [approver]]);
  await person(APPROVER).say(conversation, 'No');
  assert.deepEqual(await waiting(), [false, []]);

  assert.deepEqual(await person(APPROVER).list('participant=me'), [conversation.session_id]);
  assert.deepEqual(await owner.list('participant=me'), []);
});

test("a session's message does not count as its owner's reply", async () => {
  const { owner, agentOf } = await start();
  const agent = agentOf(await owner.create());
  const conversation = await agent.ask([OWNER]);
  await agent.say(conversation, 'Still there?');
  assert.equal((await owner.get(conversation)).metadata.awaiting_reply, true);
});

test('being asked opens the conversation and not its parent; being a manager opens neither', async () => {
  const { owner, person, agentOf } = await start();
  const parent = await owner.create();
  const conversation = await agentOf(parent).ask([REVIEWER]);
  assert.deepEqual(await person(REVIEWER).list(), [conversation.session_id]);
  await person(REVIEWER).expect(404, 'GET', at(parent));
  await person(MANAGER).expect(404, 'GET', at(conversation));
  assert.deepEqual(await person(MANAGER).list('scope=project'), []);
});

test('server-managed metadata is refused on create and on update', async () => {
  const { owner } = await start();
  const session = await owner.create({ metadata: { workspace_mode: 'branch' } });
  for (const key of ['participants', 'awaiting_reply_from', 'spawned_by_session', 'deletedAt', 'slack']) {
    for (const [method, path] of [
      ['POST', '/sessions'],
      ['PATCH', at(session)],
    ]) {
      const body = await owner.expect(400, method, path, { name: 'Changed', metadata: { [key]: null } });
      assert.deepEqual([Object.keys(body), body.error.includes(key)], [['error'], true]);
    }
  }
  await owner.expect(400, 'PATCH', at(session), { metadata: { workspace_mode: 'runtime' } });
  assert.equal((await owner.get(session)).name, null);
});
