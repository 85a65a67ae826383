import assert from 'node:assert/strict';
import { test } from 'node:test';
import { NoEffectError } from 'agent-remit/gate';
import {
  DAY,
  email,
  failingOn,
  MINUTE,
  no,
  onEachStore,
  page,
  person,
  START,
  statesOf,
  stranger,
  ticket,
  yes,
} from './support.js';

onEachStore('records', (setUp) => {
  test('a record says what was asked, who agreed, when, and what came of it', async () => {
    const { gate, act, clock } = setUp();
    const held = await act({ ...email(), key: 'call', person: { ...person, passwordHash: 'secret' } });
    assert.match(held.pending.reference, /^[0-9a-f]{48}$/);
    assert.deepEqual([held.pending.kinds, held.pending.undoable], [['others_affected', 'irreversible'], false]);
    clock.now += MINUTE;
    const record = await gate.confirm(held.pending, yes);

    assert.deepEqual(
      [record.key, record.target, record.person, record.result],
      ['call', 'colleague@example.com', person, { made: 1 }],
    );
    assert.deepEqual(record.answer, { by: 'owner', approved: true, at: START + MINUTE });
    assert.deepEqual(statesOf(record), ['awaiting_end_user', 'processing', 'completed']);
    assert.deepEqual(record.history[0], held.history[0]);
    assert.equal('pending' in record, false);
  });

  test('lists hold every outcome, newest first, and filter', async () => {
    const { gate, act, clock } = setUp();
    await act(ticket());
    await gate.confirm((await act(email())).pending, no);
    clock.now += DAY;
    await act({ action: 'wire.money', args: {} });
    await act({ ...page(), person: stranger });
    const states = async (filter) => (await gate.list(filter)).records.map(({ state }) => state).join();

    assert.equal(await states({ state: 'awaiting_end_user' }), '');
    assert.equal(await states(), 'completed,refused,declined,expired');
    assert.equal(await states({ person: stranger }), 'completed');
    assert.equal(await states({ action: 'email.send' }), 'declined');
    assert.equal(await states({ person, since: START + DAY }), 'refused');
    assert.equal(await states({ until: START + DAY }), 'declined,expired');
  });

  test('pages neither skip nor repeat while records are added and fall due', async () => {
    const { gate, act, clock } = setUp();
    const ids = [];
    for (let i = 0; i < 120; i += 1) ids.unshift((await act(ticket())).id);
    clock.now += DAY;
    const first = await gate.list({ state: 'expired', limit: 60 });
    await act(ticket());
    const second = await gate.list({ state: 'expired', limit: 60, cursor: first.cursor });
    assert.deepEqual(
      [...first.records, ...second.records].map(({ id }) => id),
      ids,
    );
    assert.equal(second.cursor, undefined);
  });

  test('a mistaken filter is an error, never a wider list', async () => {
    const { gate, act } = setUp();
    const { id } = await act(page());
    for (const filter of [
      { person: undefined },
      { person: 'owner' },
      { personId: 'owner' },
      { state: 'done' },
      { limit: 0 },
      { limit: 1001 },
    ]) {
      await assert.rejects(gate.list(filter), { code: 'invalid-argument' });
    }
    await assert.rejects(gate.list({ cursor: 'missing' }), { code: 'invalid_cursor' });
    await assert.rejects(gate.list({ person: stranger, cursor: id }), { code: 'invalid_cursor' });
    await assert.rejects(gate.get(id, { person: stranger }), { code: 'not_found' });
  });
});

onEachStore('undo', (setUp) => {
  const withUndo = (undo) => ({ executors: { 'notion.create_page': { run: () => 'P-1', undo } } });

  test('gets the stored result, has its own record, and marks the original', async () => {
    const { gate, act, undos } = setUp();
    const original = await act(page());
    original.result.made = 99;
    const undo = await gate.undo(original.id, { person });

    assert.deepEqual(undos, [
      { action: 'notion.create_page', result: { made: 1 }, idempotencyKey: undo.id, person, undoOf: original.id },
    ]);
    assert.deepEqual([undo.action, undo.state, undo.args], ['undo', 'completed', page()]);
    assert.match(undo.decision.notes.join(), /stay delivered/);
    assert.equal((await gate.get(original.id, { person })).undoneBy, undo.id);
    assert.deepEqual(await gate.undo(original.id, { person }), undo);
    await assert.rejects(gate.undo(undo.id, { person }), { code: 'not_undoable' });
  });

  test('ignores the modes but obeys the hooks, and may be tried again after coming to nothing', async () => {
    let decision = 'allow';
    const { gate, act, clock, undos } = setUp({ beforeAct: [() => ({ decision })] });
    const { id } = await act(page());
    const undo = () => gate.undo(id, { person });
    gate.setModes({});
    decision = 'block';
    assert.equal((await undo()).state, 'refused');
    decision = 'ask';
    assert.equal((await gate.confirm((await undo()).pending, no)).state, 'declined');
    const ignored = await undo();
    assert.equal((await undo()).id, ignored.id);
    clock.now += DAY;
    assert.equal((await gate.confirm((await undo()).pending, yes)).state, 'completed');
    assert.equal(undos.length, 1);
    assert.equal((await gate.list({ action: 'undo' })).records.length, 4);
  });

  test('is tried again after a failure, but not while it is unknown', async () => {
    const errors = [new NoEffectError('Locked.'), new Error('No answer.')];
    const { gate, act } = setUp(withUndo(() => Promise.reject(errors.shift())));
    const { id } = await act(page());
    assert.equal((await gate.undo(id, { person })).state, 'failed');
    const doubtful = await gate.undo(id, { person });
    assert.equal(doubtful.state, 'unknown');
    assert.deepEqual(await gate.undo(id, { person }), doubtful);
    assert.equal((await gate.get(id, { person })).undoneBy, undefined);
  });

  for (const [moment, fails, calls] of [
    ['before the original is marked', ({ state }) => state === 'completed', 2],
    ['after the original is marked', ({ state, action }) => state === 'completed' && action === 'undo', 1],
  ]) {
    test(`recovers from a crash ${moment}`, async (t) => {
      const run = t.mock.fn();
      const { gate, act, another, connect, clock } = setUp(withUndo({ run, dropsRepeats: true }));
      const { id } = await act(page());
      await assert.rejects(another({ store: failingOn(connect(), fails) }).undo(id, { person }), {
        code: 'store-unavailable',
      });
      clock.now += 5 * MINUTE;
      const [undo] = await gate.recover();
      assert.deepEqual([undo.state, run.mock.callCount()], ['completed', calls]);
      assert.equal((await gate.get(id, { person })).undoneBy, undo.id);
    });
  }

  test('is not promised where the executor has none', async () => {
    const { gate, act } = setUp(withUndo(undefined));
    const { id, undoable } = await act(page());
    assert.equal(undoable, false);
    await assert.rejects(gate.undo(id, { person }), { code: 'not_undoable' });
  });

  test('cannot be proposed as an action', async () => {
    const { act, undos } = setUp();
    const { id } = await act(page());
    assert.equal((await act({ action: 'undo', args: page(), undoOf: id })).decision.reason, 'unknown_action');
    assert.equal(undos.length, 0);
  });
});
