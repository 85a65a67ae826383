import assert from 'node:assert/strict';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { createMemoryHostStore } from 'agent-remit/host';
import { openHostStore } from 'agent-remit/node';
import Sqlite from 'better-sqlite3';
import { APPROVER, at, heldTurns, MEMBERS, OWNER, REVIEWER, start } from './support.js';

const folder = mkdtempSync(join(tmpdir(), 'remit-host-'));
after(() => rmSync(folder, { recursive: true }));

test('a host on a SQLite file carries on where the last one was closed', async () => {
  const path = join(folder, 'again.db');
  const first = await start({ store: openHostStore(path), onPrompt: () => 'Noted.' });
  const parent = await first.owner.create({ initial_prompt: 'Begin' });
  const conversation = await first.agentOf(parent).ask([REVIEWER, APPROVER]);
  await first.person(REVIEWER).say(conversation, 'Yes', { client_message_id: 'reply' });
  await first.host.settled();
  const everything = async ({ host, owner }) => [
    [host.projectId, host.token(OWNER), host.sessionToken(parent.session_id), host.notifications()],
    await owner.read('/sessions'),
    await owner.transcript(conversation),
    await owner.read(at(conversation, '/message-authors')),
  ];
  const before = await everything(first);
  if (process.platform !== 'win32') {
    for (const name of readdirSync(folder)) assert.equal(statSync(join(folder, name)).mode & 0o077, 0, name);
  }
  first.host.close();

  const second = await start({ store: openHostStore(path) });
  assert.deepEqual(await everything(second), before);
  assert.equal((await second.agentOf(parent).ask([REVIEWER, APPROVER])).session_id, conversation.session_id);
  assert.equal((await second.person(REVIEWER).post(conversation, 'Yes', { client_message_id: 'reply' })).status, 200);
  second.host.close();
});

test('a file in format 1 opens, and then keeps change requests too', async () => {
  const path = join(folder, 'format-1.db');
  new Sqlite(path).exec(readFileSync(new URL('format-1.sql', import.meta.url), 'utf8')).close();
  const { host, owner, person } = await start({ store: openHostStore(path) });
  const [conversation] = await person(APPROVER).kortix.project(host.projectId).sessions.askedYou();
  assert.deepEqual(conversation.metadata.awaiting_reply_from, [await person(APPROVER).id()]);
  assert.deepEqual((await owner.texts(conversation)).slice(1), [
    `[MESSAGE from The Reviewer <${REVIEWER}>]\n\nYes`,
    'Noted.',
  ]);
  assert.equal((await owner.list('scope=project')).length, 3);
  assert.equal(host.notifications().length, 4);

  host.push('draft', { 'notes.md': 'Hello' });
  const opened = await owner.expect(201, 'POST', '/change-requests', { title: 'Notes', head_ref: 'draft' });
  host.close();
  const later = await start({ store: openHostStore(path) });
  assert.deepEqual((await later.owner.read('/change-requests')).change_requests, [opened]);
  assert.equal((await later.owner.read('/files/content?path=notes.md&ref=draft')).content, 'Hello');
  assert.equal((await later.owner.list('scope=project')).length, 3);
  later.host.close();
});

test('data that is newer or damaged is refused and left alone', async () => {
  const store = createMemoryHostStore();
  const { owner } = await start({ store });
  await owner.say(await owner.create({ initial_prompt: 'one' }), 'two');
  const records = [...store.load()];
  const open = (edit) => start({ store: { load: () => records.flatMap(edit), write: assert.fail } });
  const newer = (record) => ({ ...record, value: record.value.replace(/"format":\d+/, '"format":99') });
  await open((record) => record);
  await assert.rejects(open(newer), { code: 'store-too-new' });
  for (const damage of [
    (record) => ({ ...record, value: record.value.slice(1) }),
    (record) => ({ ...record, value: JSON.parse(record.value) }),
    (record) => (record.key === 'project' ? [] : record),
    ...['/0', 'blob/0', 'commit/0', 'refs'].map((end) => (record) => (record.key.endsWith(end) ? [] : record)),
  ]) {
    await assert.rejects(open(damage), { code: 'store-damaged' });
  }
});

test('a change that cannot be stored is not acknowledged, not kept and not played', async () => {
  const memory = createMemoryHostStore();
  let isFull = false;
  const store = { ...memory, write: (records) => (isFull ? assert.fail('The disk is full.') : memory.write(records)) };
  const { host, owner } = await start({ store, onPrompt: ({ text }) => text.toUpperCase() });
  const session = await owner.create();
  isFull = true;
  const { status, body } = await owner.post(session, 'lost');
  assert.deepEqual([status, body.message.includes('The disk is full.'), await owner.texts(session)], [500, true, []]);
  isFull = false;
  await owner.say(session, 'kept');
  await host.settled();
  assert.deepEqual(await owner.texts(session), ['kept', 'KEPT']);
});

test('a failure inside the module loses nothing acknowledged, in any host that shares it', async (t) => {
  const turns = heldTurns();
  const [{ host, owner }, neighbour] = [await start(turns), await start()];
  const [session, theirs] = [await owner.create({ initial_prompt: 'one' }), await neighbour.owner.create()];
  const turn = await turns.next();

  // An exception that unwinds through Rust ends the instance just as a trap does.
  const broken = t.mock.method(crypto, 'getRandomValues', () => assert.fail('No entropy.'));
  await owner.expect(500, 'POST', '/sessions', {});
  broken.mock.restore();

  turn.end('ONE');
  await host.settled();
  assert.deepEqual([await owner.list(), await owner.texts(session)], [[session.session_id], ['one', 'ONE']]);
  assert.deepEqual(await neighbour.owner.list(), [theirs.session_id]);
});

test('a turn that a restart cut off is not played again, and the queue goes on', async () => {
  const store = createMemoryHostStore();
  const turns = heldTurns();
  const first = await start({ store, ...turns });
  const session = await first.owner.create({ initial_prompt: 'one' });
  await first.owner.say(session, 'two');
  await turns.next();
  first.host.close();

  const { host, owner } = await start({ store, onPrompt: ({ text }) => text.toUpperCase() });
  await host.settled();
  assert.deepEqual(await owner.texts(session), ['one', '', 'two', 'TWO']);
  assert.match((await owner.transcript(session))[1].error.message, /stopped during this turn/);
});

test('a flag that was switched stays so, until the options say something new', async () => {
  const store = createMemoryHostStore();
  const isOn = async (human_messaging) =>
    (await (await start({ store, features: { human_messaging } })).owner.read('')).experimental.human_messaging;
  await (await start({ store })).owner.expect(200, 'PATCH', '/features', {
    feature: 'human_messaging',
    enabled: false,
  });
  assert.deepEqual([await isOn(true), await isOn(false), await isOn(true)], [false, false, true]);
});

test('a member who is removed loses their tokens and their name', async () => {
  const store = createMemoryHostStore();
  const first = await start({ store });
  const conversation = await first.person(REVIEWER).ask([OWNER]);
  const { owner, agentOf } = await start({ store, members: MEMBERS.filter(({ email }) => email !== REVIEWER) });
  await owner.expect(401, 'GET', '', undefined, { authorization: `Bearer ${first.host.token(REVIEWER)}` });
  await agentOf(conversation).expect(401, 'GET', '');
  assert.deepEqual((await owner.read(at(conversation, '/message-authors'))).authors, {});
});
