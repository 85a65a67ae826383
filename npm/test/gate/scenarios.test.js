import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  ALL_ALLOW,
  DAY,
  email,
  event,
  failingOn,
  MINUTE,
  MODES,
  no,
  onEachStore,
  page,
  person,
  post,
  stranger,
  ticket,
  yes,
} from './support.js';

onEachStore('everyday cases', (setUp) => {
  test('an event with no attendees, or only the person, runs', async () => {
    const { act, calls } = setUp();
    assert.equal((await act(event())).state, 'completed');
    assert.equal((await act(event({ attendees: 'owner@example.com' }))).state, 'completed');
    assert.equal(calls.length, 2);
  });

  test('an event with a colleague waits', async () => {
    const { act, calls } = setUp();
    const record = await act(event({ attendees: ['owner@example.com', 'colleague@example.com'] }));
    assert.equal(record.state, 'awaiting_end_user');
    assert.equal(calls.length, 0);
  });

  test('an e-mail to oneself waits, because it is irreversible', async () => {
    const { state, decision } = await setUp().act(email({ to: 'owner@example.com' }));
    assert.equal(state, 'awaiting_end_user');
    assert.deepEqual(decision.kinds, [
      { kind: 'nobody_else', mode: 'allow', unset: false, decisive: false },
      { kind: 'irreversible', mode: 'ask', unset: false, decisive: true },
    ]);
  });

  test('a hook is not asked about an action that is never allowed', async (t) => {
    const hook = t.mock.fn(() => ({ decision: 'allow' }));
    const { act } = setUp({ modes: { ...MODES, irreversible: 'never' }, beforeAct: [hook] });
    assert.equal((await act(email())).state, 'refused');
    assert.equal(hook.mock.callCount(), 0);
  });

  test('a kind with no mode is refused, with its own reason', async () => {
    const { state, decision } = await setUp({ modes: { ...MODES, others_affected: undefined } }).act(ticket());
    assert.deepEqual([state, decision.reason], ['refused', 'kind_unset']);
  });

  test('an action cannot name its own kind', async () => {
    const { state, decision } = await setUp().act(post({ kind: 'nobody_else' }));
    assert.deepEqual([state, decision.reason], ['refused', 'invalid_arguments']);
  });

  test('with all allowed and nothing outside read, an e-mail to a new address goes', async () => {
    assert.equal((await setUp({ modes: ALL_ALLOW }).act(email({ to: 'new@example.org' }))).state, 'completed');
  });

  test('after outside content, a blind copy that the person did not give waits and is named', async () => {
    const conversation = { id: 'chat', readOutsideContent: true, givenAddresses: ['colleague@example.com'] };
    const { state, pending } = await setUp({ modes: ALL_ALLOW }).act({
      ...email({ bcc: 'new@example.org' }),
      conversation,
    });
    assert.deepEqual([state, pending.reason], ['awaiting_end_user', 'untrusted_recipient']);
    assert.deepEqual(pending.untrustedAddresses, ['new@example.org']);
    assert.match(pending.message, /new@example\.org/);
  });

  test('a hook that throws refuses even a private page', async () => {
    const { act, calls } = setUp({ beforeAct: [() => assert.fail('broken')] });
    const { state, decision } = await act(page());
    assert.deepEqual([state, decision.reason, calls.length], ['refused', 'hook_failed', 0]);
  });

  test('fifty approvals at once, through two gates, make one call', async () => {
    const { gate, act, another, calls } = setUp();
    const gates = [gate, another()];
    const { pending } = await act(ticket());
    const answers = await Promise.all(Array.from({ length: 50 }, (_, i) => gates[i % 2].confirm(pending, yes)));
    assert.equal(calls.length, 1);
    assert.equal(answers.filter(({ alreadyDecided }) => !alreadyDecided).length, 1);
  });

  test('when a yes races a no, one wins and both are told which', async () => {
    for (const race of [
      [yes, no],
      [no, yes],
    ]) {
      const { gate, act, calls } = setUp();
      const { pending } = await act(ticket());
      const told = await Promise.all(race.map((answer) => gate.confirm(pending, answer)));
      const winners = race.filter((_, i) => !told[i].alreadyDecided);
      assert.equal(winners.length, 1);
      for (const { answer } of told) assert.equal(answer.approved, winners[0].approve);
      assert.equal(calls.length, winners[0].approve ? 1 : 0);
    }
  });

  test('the original arguments run, though the caller has changed its object', async () => {
    const { gate, act, calls } = setUp();
    const proposal = email({ to: ['colleague@example.com'] });
    const acting = act(proposal);
    proposal.args.to.push('thief@example.org');
    await gate.confirm((await acting).pending, yes);
    assert.deepEqual(calls[0].args.to, ['colleague@example.com']);
  });

  test('a yes is refused once the kind has become never', async () => {
    const { gate, act, calls } = setUp();
    const { pending } = await act(ticket());
    gate.setModes({ ...MODES, others_affected: 'never' });
    assert.equal((await gate.confirm(pending, yes)).state, 'refused');
    assert.equal(calls.length, 0);
  });

  test('a yes at the exact deadline is too late', async () => {
    const { gate, act, clock, calls } = setUp();
    const [first, second] = [await act(ticket()), await act(ticket())];
    clock.now += DAY - 1;
    assert.equal((await gate.confirm(first.pending, yes)).state, 'completed');
    clock.now += 1;
    assert.equal((await gate.confirm(second.pending, yes)).state, 'expired');
    assert.equal(calls.length, 1);
  });

  test('an action held over a restart runs once', async () => {
    const { act, another, calls } = setUp();
    const { pending } = await act(ticket());
    assert.equal((await another().confirm(pending, yes)).state, 'completed');
    assert.equal((await another().confirm(pending, yes)).alreadyDecided, true);
    assert.equal(calls.length, 1);
  });

  for (const [ability, outcome] of [
    ['drops repeats', 'completed'],
    ['looks up keys', 'completed'],
    ['does neither', 'unknown'],
  ]) {
    test(`a crash after the effect leaves one effect, and ${outcome}, if the executor ${ability}`, async () => {
      const effects = [];
      const executor = {
        dropsRepeats: ability === 'drops repeats',
        run(_args, { idempotencyKey }) {
          if (!(this.dropsRepeats && effects.includes(idempotencyKey))) effects.push(idempotencyKey);
        },
        lookUp:
          ability === 'looks up keys'
            ? ({ idempotencyKey }) => ({ found: effects.includes(idempotencyKey) })
            : undefined,
      };
      const { gate, act, another, connect, clock } = setUp({ executors: { 'notion.create_page': executor } });
      const crashing = another({ store: failingOn(connect(), ({ state }) => state === 'completed') });
      await assert.rejects(act(page(), crashing), { code: 'store-unavailable' });

      clock.now += 5 * MINUTE;
      assert.deepEqual(
        (await gate.recover()).map(({ state }) => state),
        [outcome],
      );
      assert.equal(effects.length, 1);
    });
  }

  test('two undos at once make one call and one record', async () => {
    const { gate, act, another, undos } = setUp({ modes: ALL_ALLOW });
    const { id } = await act(ticket());
    const [first, second] = await Promise.all([gate.undo(id, { person }), another().undo(id, { person })]);
    assert.equal(first.id, second.id);
    assert.equal(undos.length, 1);
  });

  test("an e-mail cannot be undone, nor another person's page", async () => {
    const { gate, act, undos } = setUp({ modes: ALL_ALLOW });
    await assert.rejects(gate.undo((await act(email())).id, { person }), { code: 'not_undoable' });
    await assert.rejects(gate.undo((await act(page())).id, { person: stranger }), { code: 'not_found' });
    assert.equal(undos.length, 0);
  });
});
