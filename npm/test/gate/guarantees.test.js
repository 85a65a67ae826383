import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { test } from 'node:test';
import {
  ALL_ALLOW,
  DAY,
  email,
  event,
  failingOn,
  latch,
  MINUTE,
  MODES,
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

/** A hook that has no objection, but does `work` first when an action is confirmed. */
const atConfirm =
  (work) =>
  async ({ stage }) => {
    if (stage === 'confirm') await work();
    return { decision: 'allow' };
  };

onEachStore('one answer wins', (setUp) => {
  test('a no that arrives while a yes is being checked stands', async () => {
    const { gate, act, calls } = setUp({ beforeAct: [atConfirm(() => gate.confirm(pending, no))] });
    const { pending } = await act(ticket());
    const { state, alreadyDecided } = await gate.confirm(pending, yes);
    assert.deepEqual([state, alreadyDecided, calls.length], ['declined', true, 0]);
  });

  test('the claim is stored before the executor is called', async () => {
    const run = async () => (await another().confirm(pending, no)).state;
    const { gate, act, another } = setUp({ executors: { 'ticket.create': { run } } });
    const { pending } = await act(ticket());
    assert.equal((await gate.confirm(pending, yes)).result, 'processing');
  });

  test('a yes covers its own action and no other', async () => {
    const { gate, act, calls } = setUp();
    const [first, second] = [await act(ticket()), await act(ticket())];
    await gate.confirm(first.pending, yes);
    assert.equal((await gate.get(second.id, { person })).state, 'awaiting_end_user');
    assert.equal((await act(ticket())).state, 'awaiting_end_user');
    assert.equal(calls.length, 1);
  });
});

onEachStore('a retry is the same action', (setUp) => {
  test('the same key gives the same record, at once or later', async () => {
    const { act, another, calls } = setUp();
    const retry = (gate) => act({ ...page(), key: 'same' }, gate);
    const records = [...(await Promise.all([retry(), retry(another()), retry()])), await retry()];
    assert.equal(new Set(records.map(({ id }) => id)).size, 1);
    assert.deepEqual(
      calls.map(({ idempotencyKey }) => idempotencyKey),
      [records[0].id],
    );
  });

  test('the order of arguments and their spelling do not make it another action', async () => {
    const { act } = setUp();
    const { id } = await act({ ...email(), key: 'same' });
    const args = '{ "body": "Hello.", "subject": "Hello", "to": ["colleague@example.com"] }';
    assert.equal((await act({ action: 'email.send', args, key: 'same' })).id, id);
  });

  test('other content under a used key is an error, even in a race', async () => {
    const { act, calls } = setUp();
    const race = await Promise.allSettled(['A', 'B'].map((title) => act({ ...page({ title }), key: 'same' })));
    assert.deepEqual(race.map(({ reason }) => reason?.code).sort(), ['key_reused', undefined]);
    await assert.rejects(act({ ...ticket(), key: 'same' }), { code: 'key_reused' });
    assert.equal(calls.length, 1);
  });

  test('a key belongs to one person and one conversation', async () => {
    const { act, calls } = setUp();
    for (const scope of [{}, { person: stranger }, { conversation: { id: 'other' } }])
      await act({ ...page(), key: 'same', ...scope });
    assert.equal(calls.length, 3);
  });
});

onEachStore('a crash never repeats an effect', (setUp) => {
  test('not on a retry, a second yes or recovery, before or after the lease', async () => {
    const { gate, act, another, connect, clock, calls } = setUp();
    const { pending } = await act({ ...ticket(), key: 'same' });
    const crashing = another({ store: failingOn(connect(), ({ state }) => state === 'completed') });
    await assert.rejects(crashing.confirm(pending, yes), { code: 'store-unavailable' });

    for (const [wait, state] of [
      [5 * MINUTE - 1, 'processing'],
      [1, 'unknown'],
    ]) {
      clock.now += wait;
      assert.equal((await act({ ...ticket(), key: 'same' })).state, state);
      assert.equal((await gate.confirm(pending, yes)).state, state);
      await gate.recover();
    }
    assert.equal(calls.length, 1);
  });
});

onEachStore('arguments are frozen', (setUp) => {
  test('the digest is SHA-256 of the canonical person, action and arguments', async () => {
    const canonical =
      '{"action":"ticket.create","args":{"description":"é","priority":"medium","subject":"S"},"person":"owner"}';
    const { pending } = await setUp().act(ticket({ subject: 'S', description: 'é' }));
    assert.equal(pending.digest, createHash('sha256').update(canonical).digest('hex'));
  });

  test("another action's digest is an error and changes nothing", async () => {
    const { gate, act } = setUp();
    const [held, other] = [await act(ticket()), await act(ticket({ priority: 'urgent' }))];
    for (const answer of [yes, no]) {
      await assert.rejects(gate.confirm({ ...held.pending, digest: other.digest }, answer), {
        code: 'digest_mismatch',
      });
    }
    assert.deepEqual(await gate.get(held.id, { person }), held);
  });

  test('arguments that were edited in the store do not run', async () => {
    const { gate, act, connect, calls } = setUp();
    const { id, pending } = await act(email());
    const row = connect().find('id', id);
    connect().replace({ ...row, revision: 2, data: row.data.replaceAll('colleague@', 'thief@') });
    await assert.rejects(gate.confirm(pending, yes), { code: 'digest_mismatch' });
    assert.equal(calls.length, 0);
  });

  test('an argument that changes each time it is read is read once', async () => {
    const { act, calls } = setUp();
    const lists = [[], ['colleague@example.com']];
    await act({
      ...event(),
      args: Object.defineProperty(event().args, 'attendees', { enumerable: true, get: () => lists.shift() }),
    });
    assert.deepEqual(calls[0].args.attendees, []);
  });
});

onEachStore('only the store knows of approvals', (setUp) => {
  test("a client's copy adds nothing but the reference and the digest", async () => {
    const { gate, act, calls } = setUp();
    const { pending } = await act(ticket());
    await gate.confirm({ ...pending, ...email() }, yes);
    assert.deepEqual([calls[0].action, calls[0].args.subject], ['ticket.create', 'Printer']);
  });

  test('a claim of approval in a proposal counts for nothing', async () => {
    const { act } = setUp();
    assert.equal((await act(ticket({ approved: true }))).state, 'refused');
    assert.equal(
      (await act({ ...ticket(), state: 'processing', answer: { approved: true } })).state,
      'awaiting_end_user',
    );
  });

  test('another person, a record id and a made-up reference all get the same error', async () => {
    const { gate, act, calls } = setUp();
    const { id, pending } = await act(ticket());
    const error = { code: 'not_found', message: 'The person has no such action.' };
    await assert.rejects(gate.confirm({ ...pending, digest: 'wrong' }, { ...yes, person: stranger }), error);
    await assert.rejects(gate.confirm({ ...pending, reference: id }, yes), error);
    await assert.rejects(gate.confirm({ ...pending, reference: '' }, yes), error);
    assert.equal(calls.length, 0);
  });
});

onEachStore('a yes is checked again', (setUp) => {
  test('by the hooks: block refuses, and ask is satisfied', async () => {
    let decision = 'ask';
    const { gate, act } = setUp({ beforeAct: [() => ({ decision })] });
    const [first, second] = [await act(page()), await act(page())];
    assert.equal((await gate.confirm(first.pending, yes)).state, 'completed');
    decision = 'block';
    const refused = await gate.confirm(second.pending, yes);
    assert.deepEqual(
      refused.history.map((step) => [step.state, step.decision.mode]),
      [
        ['awaiting_end_user', 'ask'],
        ['refused', 'never'],
      ],
    );
  });

  test('when the modes change while the hooks run', async () => {
    const { gate, act, calls } = setUp({ beforeAct: [atConfirm(() => gate.setModes({ nobody_else: 'allow' }))] });
    const { state, decision } = await gate.confirm((await act(ticket())).pending, yes);
    assert.deepEqual([state, decision.policyVersion, calls.length], ['refused', gate.policy.version, 0]);
  });

  test('but not for ever, if the modes never settle', async () => {
    const flip = () => gate.setModes(gate.policy.modes.money === 'never' ? ALL_ALLOW : MODES);
    const { gate, act, calls } = setUp({ beforeAct: [atConfirm(flip)] });
    await assert.rejects(gate.confirm((await act(ticket())).pending, yes), { code: 'policy_unsettled' });
    assert.equal(calls.length, 0);
  });

  test("against the person's present addresses", async () => {
    const { gate, act } = setUp({ modes: { ...MODES, others_affected: 'never' } });
    const { pending } = await act(email({ to: 'owner@example.com' }));
    const moved = { id: person.id, addresses: ['owner@example.org'] };
    assert.equal((await gate.confirm(pending, { ...yes, person: moved })).state, 'refused');
  });

  test('and looser modes release nothing', async () => {
    const { gate, act, calls } = setUp();
    await act({ ...ticket(), key: 'same' });
    gate.setModes(ALL_ALLOW);
    await gate.recover();
    assert.equal((await act({ ...ticket(), key: 'same' })).state, 'awaiting_end_user');
    assert.equal(calls.length, 0);
  });
});

onEachStore('consent expires', (setUp) => {
  test('at a deadline fixed at creation, as every kind of read shows', async () => {
    const { act, another, clock } = setUp({ expiresAfterMs: MINUTE });
    const patient = another({ expiresAfterMs: DAY });
    const [first] = [await act(ticket()), await act(ticket()), await act(ticket())];
    assert.equal(first.pending.expiresAt, START + MINUTE);
    clock.now += MINUTE;
    const { state, pending } = await patient.get(first.id, { person });
    assert.deepEqual([state, pending], ['expired', undefined]);
    assert.equal((await patient.list({ limit: 1 })).records[0].state, 'expired');
    assert.equal((await patient.list({ state: 'expired' })).records.length, 3);
  });

  test('even while the yes is being checked', async () => {
    const { gate, act, clock, calls } = setUp({ beforeAct: [atConfirm(() => (clock.now += DAY))] });
    assert.equal((await gate.confirm((await act(ticket())).pending, yes)).state, 'expired');
    assert.equal(calls.length, 0);
  });
});

onEachStore('waiting survives a restart', (setUp) => {
  test('a gate that has only the store can list and answer', async () => {
    const { act, another, calls } = setUp();
    const held = await act(ticket());
    const restarted = another();
    const { records } = await restarted.list({ person, state: 'awaiting_end_user' });
    assert.deepEqual(records, [held]);
    await restarted.confirm(records[0].pending, yes);
    assert.equal(calls.length, 1);
  });

  test('a confirmation is not returned until it is stored', async () => {
    const { act, another, connect } = setUp();
    const [store, disk] = [connect(), latch()];
    const slow = another({ store: { ...store, insert: (row) => disk.promise.then(() => store.insert(row)) } });
    const acting = act(ticket(), slow);
    assert.equal(await Promise.race([acting, new Promise((resolve) => setImmediate(resolve, 'waits'))]), 'waits');
    disk.resolve();
    assert.equal((await acting).state, 'awaiting_end_user');
  });
});

onEachStore('no is final', (setUp) => {
  test('by every route', async () => {
    const { gate, act, calls } = setUp();
    const { id, pending } = await act({ ...ticket(), key: 'same' });
    await gate.confirm(pending, no);
    gate.setModes(ALL_ALLOW);
    await gate.confirm(pending, yes);
    await act({ ...ticket(), key: 'same' });
    await gate.recover();
    await assert.rejects(gate.settle(id, { state: 'completed' }), { code: 'not_unknown' });
    await assert.rejects(gate.undo(id, { person }), { code: 'not_completed' });
    assert.deepEqual(statesOf(await gate.get(id, { person })), ['awaiting_end_user', 'declined']);
    assert.equal(calls.length, 0);
  });
});

onEachStore('doubt closes the gate', (setUp) => {
  test('nobody is asked about an action that could never run', async () => {
    const { act, another } = setUp();
    const unreadable = await act({ action: 'ticket.create', args: '{"subject": "Pri' });
    assert.deepEqual(
      [unreadable.state, unreadable.args, unreadable.rejected.text],
      ['refused', undefined, '{"subject": "Pri'],
    );
    const { state, decision } = await act(ticket(), another({ executors: {} }));
    assert.deepEqual([state, decision.reason], ['refused', 'no_executor']);
  });

  test('nothing runs if its record or its claim cannot be written', async () => {
    const { act, another, connect, calls } = setUp();
    const broken = another({ store: failingOn(connect(), () => true) });
    await assert.rejects(act(page(), broken), { code: 'store-unavailable' });
    await assert.rejects(broken.confirm((await act(ticket())).pending, yes), { code: 'store-unavailable' });
    assert.equal(calls.length, 0);
  });

  test('a store that does not plainly say that it wrote is taken not to have', async () => {
    const { act, another, connect, calls } = setUp();
    const vague = another({ store: { ...connect(), insert: () => ({ rowCount: 0 }) } });
    await assert.rejects(act(page(), vague), { code: 'store-unavailable' });
    assert.equal(calls.length, 0);
  });

  test('only true and false are answers', async () => {
    const { gate, act } = setUp();
    const held = await act(ticket());
    for (const approve of ['false', 'true', 1, 0, null, undefined]) {
      await assert.rejects(gate.confirm(held.pending, { person, approve }), { code: 'invalid-argument' });
    }
    assert.deepEqual(await gate.get(held.id, { person }), held);
  });

  test('a gate that lacks the executor leaves the action for one that has it', async () => {
    const { gate, act, another } = setUp();
    const { pending } = await act(ticket());
    await assert.rejects(another({ executors: {} }).confirm(pending, yes), { code: 'no_executor' });
    assert.equal((await gate.confirm(pending, yes)).state, 'completed');
  });
});
