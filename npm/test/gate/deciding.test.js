import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { createGate, preview } from 'agent-remit/gate';
import { ALL_ALLOW, email, event, MODES, onEachStore, page, person, setUp, stranger, ticket, yes } from './support.js';

describe('hooks', () => {
  test('run in order, see the mode so far, and stop at a block', async () => {
    const seen = [];
    const hook =
      (decision) =>
      async ({ mode }) => {
        seen.push(mode);
        return { decision, reason: `I say ${decision}.` };
      };
    const { decision } = await setUp({ beforeAct: ['ask', 'allow', 'block', 'allow'].map(hook) }).act(page());
    assert.deepEqual(seen, ['allow', 'ask', 'ask']);
    assert.deepEqual([decision.mode, decision.reason, decision.message], ['never', 'hook', 'I say block.']);
  });

  test('cannot edit what they see', async () => {
    const edited = [];
    const meddle = (view) => {
      edited.push(
        Reflect.set(view.args.to, 0, 'thief@example.org'),
        Reflect.set(view, 'mode', 'allow'),
        Reflect.set(view.person, 'id', 'x'),
      );
      return { decision: 'allow' };
    };
    const { act, calls } = setUp({ modes: ALL_ALLOW, beforeAct: [meddle] });
    await act(email());
    assert.deepEqual([edited, calls[0].args.to], [[false, false, false], ['colleague@example.com']]);
  });

  test('block when they return anything but an answer', async () => {
    const answers = [
      undefined,
      null,
      true,
      'allow',
      ['allow', ''],
      {},
      { decision: 'ALLOW' },
      { decision: { allow: null } },
      { decision: 'allow', args: {} },
      { decision: 'allow', reason: 1n },
    ];
    for (const answer of answers) {
      assert.equal((await setUp({ beforeAct: [() => answer] }).act(page())).decision.reason, 'hook_failed');
    }
  });

  test('block when they outlast their limit, waiting or working', async () => {
    const waits = () => new Promise(() => {});
    const works = () => {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
      return { decision: 'allow' };
    };
    for (const hook of [waits, works]) {
      const { decision } = await setUp({ beforeAct: [hook], hookTimeoutMs: 5 }).act(page());
      assert.deepEqual([decision.reason, decision.hooks[0].reason], ['hook_failed', 'The hook took longer than 5 ms.']);
    }
  });
});

onEachStore('outside content', (setUp) => {
  const inChat = (id, readOutsideContent) => ({ conversation: { id, readOutsideContent } });

  test('counts as read unless the app says otherwise', async () => {
    const { act } = setUp({ modes: ALL_ALLOW });
    for (const conversation of [{ id: 'chat' }, undefined]) {
      assert.equal((await act({ ...email(), conversation })).pending.reason, 'untrusted_recipient');
    }
  });

  test('stays read for the rest of that conversation, and no other', async () => {
    const { act, another } = setUp({ modes: ALL_ALLOW });
    await act({ ...page(), ...inChat('chat', true) });
    const later = { ...email(), person, ...inChat('chat', false) };
    assert.equal((await another().preview(later)).mode, 'ask');
    assert.equal((await act(later, another())).state, 'awaiting_end_user');
    assert.equal((await act({ ...later, ...inChat('other', false) })).state, 'completed');
    assert.equal((await act({ ...later, person: stranger })).state, 'completed');
  });

  test('an approved e-mail does not make its recipient given', async () => {
    const { gate, act } = setUp({ modes: ALL_ALLOW });
    const proposal = { ...email(), ...inChat('chat', true) };
    assert.equal((await gate.confirm((await act(proposal)).pending, yes)).state, 'completed');
    assert.equal((await act(proposal)).state, 'awaiting_end_user');
  });
});

describe('what the model sends', () => {
  test('is refused and recorded, however odd', async () => {
    const cycle = {};
    cycle.title = cycle;
    const odd = [
      undefined,
      null,
      7,
      [],
      cycle,
      { title: 1n },
      { title: '\ud83d' },
      '{"title": "T", "__proto__": {}}',
      '['.repeat(5000),
      { title: 'x'.repeat(2 ** 20) },
      `{"title": "T"}${' '.repeat(2 ** 22)}`,
    ];
    const { gate, act } = setUp();
    for (const args of odd) assert.equal((await act({ ...page(), args })).decision.reason, 'invalid_arguments');
    const names = ['Email.Send', 'send_email', 'constructor', '__proto__', '', '\ud83d\0', 'x'.repeat(100_000)];
    for (const action of names) assert.equal((await act({ ...email(), action })).decision.reason, 'unknown_action');
    const { records } = await gate.list({ state: 'refused' });
    assert.equal(records.length, odd.length + names.length);
    assert.ok(records.every((record) => JSON.stringify(record).length < 10_000));
  });

  test("times are compared in the platform's time zones", () => {
    const reason = (time_zone, start, end) =>
      preview({ modes: MODES, person, ...event({ time_zone, start, end, duration_minutes: undefined }) }).reason;
    assert.equal(reason('Asia/Kolkata', '2030-07-01T09:00:00', '2030-07-01T03:31:00Z'), 'kind_mode');
    assert.equal(reason('Asia/Kolkata', '2030-07-01T09:00:00', '2030-07-01T03:30:00Z'), 'invalid_arguments');
    assert.equal(reason('America/New_York', '2030-07-01T09:00:00', '2030-07-01T13:30:00Z'), 'kind_mode');
    assert.equal(reason('America/New_York', '2030-01-01T09:00:00', '2030-01-01T13:30:00Z'), 'invalid_arguments');
    assert.equal(reason('UTC', '2030-01-01T09:00:00', '2030-01-01T09:00:01Z'), 'kind_mode');
    assert.equal(reason('Mars/Olympus', '2030-01-01T09:00:00Z', '2030-01-01T10:00:00Z'), 'invalid_arguments');
  });
});

describe('a preview', () => {
  test('asks no hook, runs nothing, writes nothing, and says what it leaves out', async (t) => {
    const hook = t.mock.fn();
    const { gate, calls } = setUp({ beforeAct: [hook] });
    const decision = await gate.preview({ person, ...page() });
    assert.deepEqual(decision, preview({ modes: MODES, person, ...page() }));
    assert.equal(decision.mode, 'allow');
    assert.match(decision.notes.join(' '), /Hooks .* may narrow .* money governs nothing yet/);
    assert.deepEqual([hook.mock.callCount(), calls, await gate.list()], [0, [], { records: [] }]);
  });
});

describe('setting up', () => {
  test('modes with a fault are rejected whole, and the old ones stay', () => {
    const { gate } = setUp();
    const before = gate.policy;
    assert.throws(() => gate.setModes({ ...ALL_ALLOW, money: 'sometimes' }), { code: 'invalid_modes' });
    assert.throws(() => gate.setModes(new Map(Object.entries(ALL_ALLOW))), { code: 'invalid-argument' });
    gate.policy.modes.money = 'allow';
    assert.deepEqual(gate.policy, { modes: MODES, version: before.version });
  });

  test('YAML and an object with the same modes are the same policy', () => {
    const modes = 'money: off\nirreversible: ask_first\nothers_affected: ask\nnobody_else: act\n';
    assert.deepEqual(setUp({ modes }).gate.policy, setUp().gate.policy);
  });

  test('a mistaken option is an error', () => {
    const run = () => {};
    const mistakes = [
      { modes: undefined },
      { executors: undefined },
      { executors: { send_email: { run } } },
      { executors: { 'email.send': run } },
      { executors: { 'ticket.create': { run, undo: true } } },
      { executors: { 'ticket.create': { run, dropsRepeats: 'no' } } },
      { hooks: [run] },
      { beforeAct: run },
      { store: 'gate.db' },
      { expiresAfterMs: Number.POSITIVE_INFINITY },
      { leaseMs: 0 },
      { hookTimeoutMs: 2 ** 31 },
      { allowUndo: 'false' },
    ];
    for (const mistake of mistakes) {
      assert.throws(() => createGate({ modes: MODES, executors: {}, ...mistake }), { code: 'invalid-argument' });
    }
  });

  test("the app's own mistakes in a proposal are errors, not records", async () => {
    const { gate, act, another } = setUp();
    const mistakes = [
      { person: undefined },
      { person: { id: '' } },
      { person: { id: 7 } },
      { key: undefined },
      { key: '' },
      { action: undefined },
      { conversation: { id: 'chat', readOutsideContent: 'false' } },
    ];
    for (const mistake of mistakes)
      await assert.rejects(act({ ...ticket(), ...mistake }), { code: 'invalid-argument' });
    await assert.rejects(act(ticket(), another({ now: () => Number.NaN })), { code: 'invalid-argument' });
    assert.deepEqual((await gate.list()).records, []);
  });
});

test('the default clock follows fake timers that start after the gate', async (t) => {
  const { gate, act } = setUp({ now: undefined });
  const { pending } = await act(ticket());
  t.mock.timers.enable({ apis: ['Date'], now: pending.expiresAt });
  assert.equal((await gate.confirm(pending, yes)).state, 'expired');
});
