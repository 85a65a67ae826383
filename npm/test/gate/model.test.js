import assert from 'node:assert/strict';
import { test } from 'node:test';
import { forModel } from 'agent-remit/gate';
import { email, event, page, person, post, setUp, stranger, ticket } from './support.js';

const call = (gate, name, args, who = person) =>
  gate.callTool({ person: who, conversation: { id: 'chat', readOutsideContent: false }, key: name, name, args });

test('there is a tool for each action that can run, with a name that model APIs accept', () => {
  const names = (options) =>
    setUp(options)
      .gate.tools()
      .map(({ name }) => name);
  assert.deepEqual(names(), [
    'calendar_create_event',
    'email_send',
    'ticket_create',
    'slack_post_message',
    'notion_create_page',
    'list_actions',
    'undo_action',
  ]);
  assert.deepEqual(names({ executors: { 'email.send': { run() {} } }, allowUndo: false }), [
    'email_send',
    'list_actions',
  ]);
});

test("each tool reaches its action, and its schema's required arguments are the ones that the gate requires", async () => {
  const { gate } = setUp();
  for (const [i, { action, args }] of [event(), email(), ticket(), post(), page()].entries()) {
    const { name, inputSchema } = gate.tools()[i];
    const result = await call(gate, name, JSON.stringify(args));
    assert.deepEqual([result.action, result.reason], [action, 'kind_mode']);
    for (const argument of Object.keys(inputSchema.properties)) {
      const { message } = await gate.preview({ person, action, args: { ...args, [argument]: undefined } });
      assert.equal(message === `\`${argument}\` is required.`, inputSchema.required.includes(argument));
    }
  }
});

test('the model is told the state, reason and id, and never the reference or digest', async () => {
  const { gate } = setUp();
  const told = await call(gate, 'ticket_create', ticket().args);
  const [held] = (await gate.list()).records;
  assert.deepEqual(
    [told.recordId, told.state, told.reason, told.createdAt],
    [held.id, 'awaiting_end_user', 'kind_mode', '2030-01-01T00:00:00Z'],
  );
  assert.deepEqual(forModel(held), told);
  assert.deepEqual(await call(gate, 'list_actions', {}), { records: [told] });
  assert.doesNotMatch(JSON.stringify(told), new RegExp(`${held.pending.reference}|${held.digest}`));
});

test("the model is not shown an exception's text", async () => {
  const leak = () => Promise.reject(new Error('password=hunter2'));
  for (const options of [{ beforeAct: [leak] }, { executors: { 'notion.create_page': { run: leak } } }]) {
    const record = await setUp(options).act(page());
    assert.match(JSON.stringify(record), /hunter2/);
    assert.doesNotMatch(JSON.stringify(forModel(record)), /hunter2/);
  }
});

test("the model reaches only the present person's history", async () => {
  const { gate, act } = setUp();
  const { id } = await act(page());
  assert.deepEqual(await call(gate, 'list_actions', {}, stranger), { records: [] });
  assert.equal((await call(gate, 'list_actions', { person }, stranger)).error, 'invalid_arguments');
  assert.equal((await call(gate, 'list_actions', { cursor: id }, stranger)).error, 'invalid_cursor');
  assert.equal((await call(gate, 'undo_action', { record_id: id }, stranger)).error, 'not_found');
  await assert.rejects(call(gate, 'list_actions', {}, null), { code: 'invalid-argument' });
});

test('the model can undo, unless the app keeps that to itself', async () => {
  const { gate, act, another, undos } = setUp();
  const args = { record_id: (await act(page())).id };
  assert.equal((await call(another({ allowUndo: false }), 'undo_action', args)).reason, 'unknown_action');
  assert.equal(undos.length, 0);
  assert.match((await call(gate, 'undo_action', args)).message, /^Undone\. .* stay delivered/);
  assert.equal(undos.length, 1);
});
