import assert from 'node:assert/strict';
import { test } from 'node:test';
import { at, BYSTANDER, heldTurns, outcome, start } from './support.js';

const handleOf = ({ host, owner }, session) => owner.kortix.session(host.projectId, session.session_id);

test('the log pages backwards, and has the calls that the agent made', async () => {
  const calls = [{ name: 'bash', input: { command: 'make test' } }];
  const world = await start({ onPrompt: ({ text }) => ({ text: text.toUpperCase(), calls }) });
  const session = await world.owner.create({ initial_prompt: 'one' });
  await world.owner.say(session, 'two');
  await world.host.settled();
  const handle = handleOf(world, session);
  const texts = ({ messages, has_more }) => [messages.map(({ blocks }) => blocks.at(-1).text), has_more];

  const newest = await handle.log({ limit: 3 });
  assert.deepEqual(texts(newest), [['ONE', 'two', 'TWO'], true]);
  assert.deepEqual(texts(await handle.log({ beforeSeq: newest.messages[0].seq })), [['one'], false]);
  const [{ name, input, type }] = newest.messages[0].blocks;
  assert.deepEqual([{ name, input }, type, newest.messages[0].agent], [calls[0], 'tool_call', 'ops']);
  assert.deepEqual(texts((await handle.exportLog()).threads[0]), [['one', 'ONE', 'two', 'TWO'], false]);

  const withoutAuthors = (await handle.conversation()).messages.map(({ author, header, body, ...message }) => message);
  assert.deepEqual(withoutAuthors, await world.owner.transcript(session));
});

test('what the log refuses', async () => {
  const { owner, person } = await start();
  const [silent, spoken] = [await owner.create(), await owner.create({ initial_prompt: 'one' })];
  for (const [caller, path, expected] of [
    [owner, at(silent, '/log'), '404 session_log_missing'],
    [owner, at(spoken, '/log?thread=other'), '404'],
    [owner, at(spoken, '/log?limit=501'), '400'],
    [owner, at(spoken, '/log?before_seq=x'), '400'],
    [person(BYSTANDER), at(silent, '/log'), '404'],
  ]) {
    assert.equal(outcome(await caller.call('GET', path)), expected, path);
  }
});

test('calls that could not be stored fail the turn', async () => {
  const deep = JSON.parse(`${'['.repeat(100)}${']'.repeat(100)}`);
  for (const calls of [[{ tool: 'bash' }], [{ name: 'bash', input: deep }]]) {
    const { host, owner } = await start({ onPrompt: () => ({ text: 'Done.', calls }) });
    const session = await owner.create({ initial_prompt: 'one' });
    await host.settled();
    assert.match((await owner.transcript(session))[1].error.message, /`calls` must be a list/);
  }
});

test('a call that waits is listed, and its id answers it', async () => {
  const turns = heldTurns();
  const world = await start(turns);
  const handle = handleOf(world, await world.owner.create({ initial_prompt: 'Deploy.' }));
  const answer = (await turns.next()).askPermission({ permission: 'bash', patterns: ['make deploy'] });
  const [{ id, patterns }] = await handle.pendingPermissions();
  assert.deepEqual([patterns, (await handle.log()).session.pending.permissions[0].id], [['make deploy'], id]);
  await handle.answerPermission(id, 'once');
  assert.deepEqual([await answer, await handle.pendingPermissions()], [{ reply: 'once' }, []]);
});

test('keepStopped does not wake a sandbox', async () => {
  const world = await start();
  const session = await world.owner.create();
  await world.owner.expect(200, 'POST', at(session, '/stop'));
  const handle = handleOf(world, session);
  assert.deepEqual(
    [(await handle.start({ keepStopped: true })).stage, (await handle.get()).status],
    ['stopped', 'stopped'],
  );
  assert.equal((await handle.start()).stage, 'ready');
});
