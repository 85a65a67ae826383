import assert from 'node:assert/strict';
import { test } from 'node:test';
import { at, heldTurns, OWNER, outcome, REVIEWER, start } from './support.js';

const queue = async (who, session) =>
  (await who.read(at(session, '/prompts'))).prompts.map(({ text, state }) => `${text} ${state}`);

test('prompts wait for the turn before them, and arrive in order', async () => {
  const turns = heldTurns();
  const { host, owner } = await start(turns);
  const session = await owner.create({ initial_prompt: 'one' });
  await owner.say(session, 'two');
  await owner.say(session, 'three');
  assert.deepEqual(await queue(owner, session), ['two queued', 'three queued']);

  (await turns.next()).end('ONE');
  (await turns.next()).fail(new Error('The model is down.'));
  (await turns.next()).end();
  await host.settled();
  const messages = await owner.transcript(session);
  assert.deepEqual(
    messages.map(({ role, text, error }) => [role, error?.message ?? text]),
    [
      ['user', 'one'],
      ['assistant', 'ONE'],
      ['user', 'two'],
      ['assistant', 'The model is down.'],
      ['user', 'three'],
    ],
  );
  assert.equal(messages[1].parent_id, messages[0].id);
  assert.deepEqual(await queue(owner, session), []);
});

test("a conversation's agent first runs on the reply, sees both messages, and notifies its people", async () => {
  const turns = heldTurns();
  const { host, owner, person, agentOf } = await start(turns);
  const parent = await owner.create();
  const conversation = await agentOf(parent).ask([REVIEWER]);
  await host.settled();
  await person(REVIEWER).say(conversation, 'Which one?');

  const turn = await turns.next();
  assert.deepEqual(
    [turn.sessionId, turn.parentSessionId, turn.agent],
    [conversation.session_id, parent.session_id, 'ops'],
  );
  assert.deepEqual(
    turn.messages.map((message) => message.text),
    await owner.texts(conversation),
  );
  assert.deepEqual([turn.messages.length, turn.author.email], [2, REVIEWER]);
  assert.equal((await turn.kortix.validateToken()).identity.token_context.session_id, conversation.session_id);
  turn.end({ text: 'The old\none?', question: true });
  await person(REVIEWER).say(conversation, 'Yes');
  (await turns.next()).end('Thanks.');
  await person(REVIEWER).say(conversation, 'Bye');
  (await turns.next()).fail('Broken');
  await host.settled();

  assert.deepEqual(
    host.notifications().map(({ email, type, body }) => `${email} ${type} ${body}`),
    ['question May I?', 'question The old one?', 'completion Thanks.', 'error Broken'].map((it) => `${REVIEWER} ${it}`),
  );
});

test('stop cuts off the turn and holds the queue, and a new prompt wakes the session', async () => {
  const turns = heldTurns();
  const { host, owner } = await start(turns);
  const session = await owner.create({ initial_prompt: 'one' });
  const handle = owner.kortix.session(host.projectId, session.session_id);
  await handle.ensureReady();
  await owner.say(session, 'two');
  const first = await turns.next();
  await owner.expect(200, 'POST', at(session, '/stop'));
  await host.settled();
  assert.equal(first.signal.aborted, true);
  first.end('Too late');

  const { status, health } = await handle.health();
  assert.deepEqual([status, health.code, (await owner.get(session)).status], [503, 'sandbox_not_ready', 'stopped']);
  assert.deepEqual(await queue(owner, session), ['two waiting']);
  await owner.say(session, 'three');
  assert.equal((await owner.get(session)).status, 'running');
  (await turns.next()).end();
  (await turns.next()).end();
  await host.settled();
  assert.deepEqual(await owner.texts(session), ['one', '', 'two', 'three']);
});

test('a permission request waits for a person, and `always` covers later ones', async () => {
  const turns = heldTurns();
  const { host, owner } = await start(turns);
  const conversation = await owner.ask([OWNER]);
  await owner.say(conversation, 'Deploy');
  const handle = owner.kortix.session(host.projectId, conversation.session_id);
  const { sandboxId } = await handle.ensureReady();
  const waiting = () => owner.read(`/v1/p/${sandboxId}/8000/permission`);
  const turn = await turns.next();
  const ask = (command) =>
    turn.askPermission({ permission: 'bash', patterns: [command], always: [command.replace(/ .*/, ' *')] });

  const answer = ask('make deploy');
  const [request] = await waiting();
  assert.deepEqual([request.permission, request.patterns], ['bash', ['make deploy']]);
  assert.equal(host.notifications().at(-1).type, 'permission');
  await handle.answerPermission(request.id, 'always', 'Go on');
  assert.deepEqual(await answer, { reply: 'always', message: 'Go on' });
  await assert.rejects(handle.answerPermission(request.id, 'once'), { status: 404 });
  assert.deepEqual(await ask('make test'), { reply: 'always' });

  const unanswered = assert.rejects(ask('rm -r build'), { name: 'AbortError' });
  assert.equal((await owner.read(`/v1/p/${sandboxId}/8000/kortix/runtime/pending`)).permissions.length, 1);
  await owner.expect(200, 'POST', at(conversation, '/stop'));
  await unanswered;
});

test("a prompt that switches agent switches the session's grants, for that prompt alone", async () => {
  const { owner, agentOf } = await start();
  const session = await owner.create();
  const readsFiles = async () => outcome(await agentOf(session).call('GET', '/files'));
  await owner.say(session, 'Invoices', { overrides: { agent: 'billing' } });
  assert.equal(await readsFiles(), '200');
  await owner.say(session, 'Back');
  assert.equal(await readsFiles(), '403 agent_scope_insufficient');
});

test('whatever an agent throws or returns, its session goes on', async () => {
  const outcomes = [() => Promise.reject(Object.create(null)), () => 42, () => 'half \ud83d'];
  const { host, owner } = await start({ onPrompt: () => outcomes.shift()() });
  const session = await owner.create();
  for (const text of ['one', 'two', 'three']) await owner.say(session, text);
  await host.settled();
  assert.deepEqual(await owner.texts(session), ['one', '', 'two', 'three', 'half \ufffd']);
});

test('subscribers hear of changes and not of reads', async () => {
  const { host, owner } = await start();
  let heard = 0;
  const unsubscribe = host.subscribe(() => heard++);
  await owner.get(await owner.create());
  unsubscribe();
  await owner.create();
  assert.equal(heard, 1);
});
