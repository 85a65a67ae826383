// Actions that the app adds to the catalog.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { describe, test } from 'node:test';
import { createGate, forModel, preview } from 'agent-remit/gate';
import { z } from 'zod';
import { ALL_ALLOW, no, onEachStore, person, setUp, ticket, yes } from './support.js';

const REFUND = {
  description: 'Refund an invoice.',
  input: z.object({ invoice: z.string(), euros: z.number().positive(), note: z.string().default('None') }),
  kinds: ({ euros }) => (euros > 100 ? ['money', 'irreversible'] : ['money']),
};
const refund = (args) => ({ action: 'invoice.refund', args: { invoice: 'INV-1', euros: 19.99, ...args } });
const withRefund = (changes, modes = { ...ALL_ALLOW, money: 'ask' }) => ({
  modes,
  actions: { 'invoice.refund': { ...REFUND, ...changes } },
});
const kindsOf = ({ kinds }) => kinds.map(({ kind }) => kind);

onEachStore("an app's own action", (setUp) => {
  test('is held, bound to its arguments, run once, recorded and undone', async (t) => {
    const hook = t.mock.fn(() => ({ decision: 'allow' }));
    const { gate, act, another, calls, undos } = setUp({ ...withRefund(), beforeAct: [hook] });
    const { pending, target } = await act(refund());
    const args = { invoice: 'INV-1', euros: 19.99, note: 'None' };
    assert.deepEqual([pending.args, pending.kinds, pending.undoable], [args, ['others_affected', 'money'], true]);
    assert.deepEqual([target, hook.mock.calls[0].arguments[0].args], ['INV-1', args]);

    const { digest } = (await act(refund({ euros: 20 }))).pending;
    await assert.rejects(gate.confirm({ ...pending, digest }, yes), { code: 'digest_mismatch' });
    const gates = [gate, another()];
    await Promise.all(Array.from({ length: 50 }, (_, i) => gates[i % 2].confirm(pending, yes)));
    assert.deepEqual(
      calls.map((call) => call.args),
      [args],
    );
    assert.equal((await gate.undo(pending.recordId, { person })).state, 'completed');
    assert.deepEqual(undos[0].result, { made: 1 });
  });

  test('cannot be undone when its arguments make it irreversible', async () => {
    const { gate, act } = setUp(withRefund({}, ALL_ALLOW));
    const { id, state, undoable } = await act(refund({ euros: 101 }));
    assert.deepEqual([state, undoable], ['completed', false]);
    await assert.rejects(gate.undo(id, { person }), { code: 'not_undoable' });
  });

  test('has its kinds worked out again at the yes', async () => {
    const { act, another } = setUp(withRefund());
    const stricter = (modes) => another(withRefund({ kinds: ['money', 'irreversible'] }, modes));
    const [first, second] = [await act(refund()), await act(refund())];
    const refused = await stricter({ ...ALL_ALLOW, irreversible: 'never' }).confirm(first.pending, yes);
    const done = await stricter(ALL_ALLOW).confirm(second.pending, yes);
    assert.deepEqual([refused.state, done.state, done.undoable], ['refused', 'completed', false]);
  });

  test('is refused at the yes if its definition has gone, and its record still reads', async () => {
    const { act, another, calls } = setUp(withRefund());
    const held = await act({ ...refund(), key: 'same' });
    const later = another({ actions: undefined, executors: {} });
    assert.deepEqual((await later.list()).records, [held]);
    const { state, decision, args } = await later.confirm(held.pending, yes);
    assert.deepEqual([state, decision.reason, args, calls.length], ['refused', 'unknown_action', held.args, 0]);
    assert.equal((await act({ ...refund(), key: 'same' }, later)).id, held.id);
  });

  test('is the same action on a retry, even if its schema fills in something new each time', async () => {
    const input = REFUND.input.extend({ ticket: z.string().default(randomUUID) });
    const { act, calls } = setUp(withRefund({ input }, ALL_ALLOW));
    const send = (args) => act({ ...refund(args), key: 'same' });
    assert.equal((await send()).id, (await send()).id);
    await assert.rejects(send({ euros: 5 }), { code: 'key_reused' });
    assert.equal(calls.length, 1);
  });
});

describe('kinds and recipients', () => {
  const decide = (changes, args, conversation) =>
    preview({ ...withRefund(changes, ALL_ALLOW), person, conversation, ...refund(args) });

  test('others are affected unless the app says that nobody is', () => {
    for (const [kinds, expected] of [
      [[], ['others_affected']],
      [
        ['irreversible', 'money', 'nobody_else', 'money'],
        ['nobody_else', 'money', 'irreversible'],
      ],
      [['nobody_else', 'others_affected'], ['others_affected']],
    ]) {
      assert.deepEqual(kindsOf(decide({ kinds })), expected);
    }
    assert.doesNotMatch(decide().notes.join(), /governs nothing/);
  });

  test('recipients are checked as those of an e-mail are', () => {
    const mail = { kinds: ['nobody_else'], recipients: ({ note }) => [note] };
    assert.deepEqual(kindsOf(decide(mail, { note: 'owner@example.com' })), ['nobody_else']);
    const held = decide(mail, { note: 'new@example.org' });
    assert.deepEqual(
      [held.mode, held.untrustedAddresses, kindsOf(held)],
      ['ask', ['new@example.org'], ['others_affected']],
    );
    assert.equal(decide(mail, { note: 'new@example.org' }, { id: 'chat', readOutsideContent: false }).mode, 'allow');
    assert.equal(decide(mail, { note: 'owner@example.com, new@example.org' }).reason, 'invalid_arguments');
  });

  test('code that throws or gives anything else refuses the action, and the model is not shown why', async () => {
    const leak = () => {
      throw new Error('password=hunter2');
    };
    const wrong = [undefined, null, 'money', ['Money'], new Set(['money']), [1n]].map((kinds) => () => kinds);
    const changes = [
      ...[leak, async () => leak(), async () => ['money'], (args) => (args.euros = 1), ...wrong].map((kinds) => ({
        kinds,
      })),
      { recipients: leak },
      { recipients: () => undefined },
      { input: REFUND.input.refine(leak) },
      { input: REFUND.input.transform((args) => ({ ...args, on: new Date() })) },
      { input: REFUND.input.transform(() => 'text') },
      { input: REFUND.input.refine(() => new Promise(() => {})) },
    ];
    for (const change of changes) {
      const { act, calls } = setUp({ ...withRefund(change, ALL_ALLOW), hookTimeoutMs: 5 });
      const record = await act(refund());
      assert.deepEqual([record.state, record.decision.reason, calls.length], ['refused', 'definition_failed', 0]);
      assert.equal(record.decision.notes.length, 1);
      assert.doesNotMatch(JSON.stringify(forModel(record)), /hunter2/);
    }
  });
});

test('a mistaken definition is an error that names the mistake', () => {
  const create = (actions) => () => createGate({ modes: {}, executors: {}, actions });
  for (const name of ['email.send', 'email_send', 'Email.Send', 'undo', 'list.actions', 'undo_action']) {
    assert.throws(create({ [name]: REFUND }), { code: 'invalid-argument', message: /cannot be redefined/ });
  }
  assert.throws(create({ 'a.b': REFUND, a_b: REFUND }), { message: /taken for a\.b/ });
  for (const name of ['', 'pay now', 'x'.repeat(65)])
    assert.throws(create({ [name]: REFUND }), { message: /needs a name/ });
  for (const [change, message] of [
    [{ description: undefined }, /needs a description/],
    [{ kinds: undefined }, /needs kinds/],
    [{ kinds: ['cash'] }, /needs kinds/],
    [{ input: undefined }, /needs an input/],
    [{ input: z.string() }, /type is object/],
    [{ input: { invoice: z.string() } }, /cannot be read|cannot check/],
    [{ input: { type: 'object', properties: {} }, target: 'id' }, /not one of its arguments/],
    [{ run() {} }, /goes in executors/],
  ]) {
    assert.throws(create({ pay: { ...REFUND, ...change } }), { code: 'invalid-argument', message });
  }
});

test('the model gets a tool for each own action that can run, and can add none', async () => {
  const { gate } = setUp({ ...withRefund(), executors: { 'invoice.refund': { run() {} } } });
  const [{ name, description, inputSchema }] = gate.tools();
  assert.deepEqual([name, description], ['invoice_refund', 'Refund an invoice.']);
  assert.deepEqual([inputSchema.required, inputSchema.additionalProperties], [['invoice', 'euros'], false]);
  assert.equal((await gate.callTool({ person, key: '1', name, args: refund().args })).state, 'awaiting_end_user');
  const made = await gate.callTool({ person, key: '2', name: 'pay', args: {}, actions: { pay: REFUND } });
  assert.match(made.message, /^Refused\. "pay" is not an action\..*invoice\.refund/);
});

test("a no can carry the person's reason to the model, and a yes cannot", async () => {
  const { gate, act } = setUp();
  const { pending } = await act(ticket());
  for (const answer of [
    { ...yes, reason: 'Only half.' },
    { ...no, reason: 7 },
    { ...no, reason: 'x'.repeat(2001) },
  ]) {
    await assert.rejects(gate.confirm(pending, answer), { code: 'invalid-argument' });
  }
  const declined = await gate.confirm(pending, { ...no, reason: ' Ask the desk first.\n' });
  assert.equal(declined.answer.reason, 'Ask the desk first.');
  assert.match(forModel(declined).message, /^The person said no.*Ask the desk first\.$/);
  assert.equal((await gate.confirm((await act(ticket())).pending, { ...yes, reason: '' })).state, 'completed');
});
