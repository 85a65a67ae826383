// What the model can see of earlier actions, and what it can take back.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { test } from 'node:test';
import { ALL_ALLOW, no, onEachStore, page, person, ticket, yes } from './support.js';

const clean = (id) => ({ id, readOutsideContent: false });
const call = (gate, conversation, name, args, key = randomUUID()) =>
  gate.callTool({ person, conversation, key, name, args });
const undo = (gate, conversation, { id }, key) => call(gate, conversation, 'undo_action', { record_id: id }, key);
const pendingOf = async (gate, { recordId }) => (await gate.get(recordId, { person })).pending;

onEachStore("the model's undo", (setUp) => {
  test('cannot find or delete what the person approved in another conversation', async () => {
    const { gate, act, undos } = setUp();
    const approved = await gate.confirm((await act(page({ parent_id: 'team' }))).pending, yes);
    gate.setModes({ nobody_else: 'never', others_affected: 'never', irreversible: 'never', money: 'never' });
    const other = { id: 'other', readOutsideContent: true };

    assert.deepEqual(await call(gate, other, 'list_actions', {}), { records: [] });
    const told = await undo(gate, other, approved);
    assert.deepEqual([told.state, undos.length], ['awaiting_end_user', 0]);

    const pending = await pendingOf(gate, told);
    assert.deepEqual([pending.action, pending.args], ['undo', page({ parent_id: 'team' })]);
    assert.equal((await gate.confirm(pending, yes)).state, 'completed');
    assert.equal((await gate.get(approved.id, { person })).undoneBy, told.recordId);
  });

  test('runs at once for its own unasked action, whatever the modes', async () => {
    const { gate, act } = setUp();
    const made = await act(page());
    gate.setModes({});
    assert.equal((await undo(gate, clean('chat'), made)).state, 'completed');
  });

  for (const [doubt, madeIn, undoneIn, why] of [
    ['in another conversation', clean('chat'), clean('other'), /outside this conversation/],
    ['in conversations that have no name', clean(''), clean(''), /outside this conversation/],
    ['with no conversation', undefined, undefined, /outside this conversation/],
    ['after outside content', clean('chat'), { id: 'chat', readOutsideContent: true }, /outside content/],
    ['when outside content is not reported', clean('chat'), { id: 'chat' }, /outside content/],
    [
      'when outside content was reported before',
      { id: 'chat', readOutsideContent: true },
      clean('chat'),
      /outside content/,
    ],
  ]) {
    test(`is held ${doubt}`, async () => {
      const { gate, act, undos } = setUp({ modes: ALL_ALLOW });
      const { state, message } = await undo(gate, undoneIn, await act({ ...page(), conversation: madeIn }));
      assert.deepEqual([state, undos.length], ['awaiting_end_user', 0]);
      assert.match(message, why);
    });
  }

  test('is held for an action that the person approved, and a no stands for that call', async () => {
    const { gate, act, undos } = setUp();
    const approved = await gate.confirm((await act(ticket())).pending, yes);
    const told = await undo(gate, clean('chat'), approved, 'same');
    assert.match(told.message, /that the person approved/);
    await gate.confirm(await pendingOf(gate, told), no);

    assert.equal((await undo(gate, clean('chat'), approved, 'same')).state, 'declined');
    assert.equal(undos.length, 0);
    assert.equal((await gate.undo(approved.id, { person })).state, 'completed');
  });
});

onEachStore("the model's list", (setUp) => {
  test("pages through its own conversation's records, however many others lie between", async () => {
    const { gate, act } = setUp();
    const own = [];
    let foreign;
    for (let i = 0; i < 150; i += 1) {
      if (i % 6 === 0) own.unshift((await act(ticket())).id);
      else foreign = await act({ ...ticket(), conversation: clean('other') });
    }
    const list = (args) => call(gate, clean('chat'), 'list_actions', args);
    const first = await list({});
    const second = await list({ cursor: first.cursor });
    assert.deepEqual(
      [...first.records, ...second.records].map(({ recordId }) => recordId),
      own,
    );
    assert.deepEqual([first.records.length, second.cursor], [20, undefined]);
    assert.equal((await list({ cursor: foreign.id })).error, 'invalid_cursor');
  });

  test("is empty with no conversation, and holds all of the person's if the app widens it", async () => {
    const { gate, act, another } = setUp();
    await act({ ...page(), conversation: undefined });
    assert.deepEqual(await call(gate, undefined, 'list_actions', {}), { records: [] });
    assert.equal((await call(another({ modelLists: 'person' }), clean('other'), 'list_actions', {})).records.length, 1);
  });
});
