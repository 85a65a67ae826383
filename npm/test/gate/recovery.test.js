import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { NoEffectError } from 'agent-remit/gate';
import { ALL_ALLOW, latch, MINUTE, MODES, onEachStore, person, START, statesOf, ticket, yes } from './support.js';

const lost = () => Promise.reject(new Error('The connection dropped.'));
const rejected = () => Promise.reject(new NoEffectError('The queue is closed.'));

onEachStore('executors and recovery', (setUp) => {
  /** An executor whose calls do each of `steps` in turn. */
  function withSteps(steps, abilities, options) {
    const keys = [];
    const run = (_args, { idempotencyKey }) => steps[keys.push(idempotencyKey) - 1]();
    return { keys, ...setUp({ modes: ALL_ALLOW, executors: { 'ticket.create': { run, ...abilities } }, ...options }) };
  }

  test('only a NoEffectError is a failure; whatever else is thrown leaves doubt', async () => {
    const odd = [undefined, Object.create(null), 'half a pair \ud83d', 7n].map(
      (thrown) => () => Promise.reject(thrown),
    );
    const { act } = withSteps([rejected, lost, ...odd]);
    const { state, history } = await act(ticket());
    assert.deepEqual([state, history.at(-1).detail], ['failed', 'The queue is closed.']);
    for (const _ of [lost, ...odd]) assert.equal((await act(ticket())).state, 'unknown');
  });

  test('any JSON result is kept exactly', async () => {
    const deep = `${'['.repeat(200)}${']'.repeat(200)}`;
    const result = JSON.parse(`{"__proto__": 1, "ratio": 0.30000000000000004, "cut": "\\ud83d", "deep": ${deep}}`);
    assert.deepEqual((await withSteps([() => result]).act(ticket())).result, result);
  });

  test('a result that is not JSON does not hide that the action happened', async () => {
    const { state, history } = await withSteps([() => ({ id: 1n })]).act(ticket());
    assert.equal(state, 'completed');
    assert.match(history.at(-1).detail, /cannot be written as JSON/);
  });

  test('a call that outlasts the lease is unknown, until its late result settles it', async (t) => {
    t.mock.timers.enable({ apis: ['setTimeout'] });
    const slow = latch();
    const { gate, act } = withSteps([() => slow.promise]);
    const acting = act(ticket());
    await nextTurn();
    t.mock.timers.tick(5 * MINUTE);
    const { id, state } = await acting;
    assert.equal(state, 'unknown');

    slow.resolve('T-1');
    await nextTurn();
    const record = await gate.get(id, { person });
    assert.deepEqual([statesOf(record), record.result], [['processing', 'unknown', 'completed'], 'T-1']);
  });

  test('a repeat has the same key, and its failure says nothing of the first call', async () => {
    const { gate, act, keys } = withSteps([lost, rejected, () => 'T-1'], { dropsRepeats: true });
    const { id } = await act(ticket());
    assert.equal((await gate.recover())[0].state, 'unknown');
    assert.equal((await gate.recover())[0].result, 'T-1');
    assert.deepEqual(await gate.recover(), []);
    assert.deepEqual(keys, [id, id, id]);
  });

  test('there is no repeat once the check refuses, but there is a look-up', async () => {
    const lookUp = () => ({ found: true, result: 'T-1' });
    const { gate, act, keys } = withSteps([lost], { dropsRepeats: true, lookUp });
    await act(ticket());
    gate.setModes({});
    assert.equal((await gate.recover())[0].result, 'T-1');
    assert.equal(keys.length, 1);
  });

  test('under ask, only an action that the person approved is repeated', async () => {
    const { gate, act, keys } = withSteps([lost, lost, () => 'T-2'], { dropsRepeats: true });
    const unasked = await act(ticket());
    gate.setModes(MODES);
    const approved = await gate.confirm((await act(ticket())).pending, yes);
    await gate.recover();
    assert.deepEqual(keys, [unasked.id, approved.id, approved.id]);
  });

  test('a key that is not found is a failure only once the call can no longer land', async () => {
    const answers = [lost, () => ({ found: false, canStillLand: true }), () => ({ found: false }), () => null];
    const lookUp = ({ calledAt }) =>
      answers.shift()?.() ?? { found: false, canStillLand: clock.now < calledAt + MINUTE };
    const { gate, act, clock, keys } = withSteps([lost], { lookUp });
    await act(ticket());
    while (answers.length > 0) assert.equal((await gate.recover())[0].state, 'unknown');
    clock.now = START + MINUTE;
    assert.equal((await gate.recover())[0].state, 'failed');
    assert.equal(keys.length, 1);
  });

  test('a look-up is void if a repeat began while it ran', async () => {
    const { gate, act, another } = withSteps([lost, lost], { dropsRepeats: true });
    const lookUp = () => gate.recover().then(() => ({ found: false, canStillLand: false }));
    await act(ticket());
    const [{ state }] = await another({ executors: { 'ticket.create': { run: lost, lookUp } } }).recover();
    assert.equal(state, 'unknown');
  });

  test('the app can settle what the executor cannot, once', async () => {
    const { gate, act } = withSteps([lost, lost]);
    const [first, second] = [await act(ticket()), await act(ticket())];
    assert.equal((await gate.settle(first.id, { state: 'completed', result: 'T-1' })).result, 'T-1');
    await assert.rejects(gate.settle(second.id, { state: 'declined' }), { code: 'invalid-argument' });
    assert.equal((await gate.settle(second.id, { state: 'failed' })).state, 'failed');
    await assert.rejects(gate.settle(first.id, { state: 'failed' }), { code: 'not_unknown' });
    await assert.rejects(gate.settle('missing', { state: 'failed' }), { code: 'not_found' });
  });
});
