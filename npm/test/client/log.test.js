import assert from 'node:assert/strict';
import { test } from 'node:test';
import { NO_ROUTE, reply, scripted } from './support.js';

const S = 'GET /v1/projects/p/sessions/s';
const said = (seq, text, rest) => ({
  message_id: `m${seq}`,
  seq,
  role: 'user',
  kind: 'turn',
  blocks: [{ type: 'text', text }],
  ...rest,
});
const pageOf = (messages, has_more = false, rest = {}) => ({
  source: 'store',
  thread_id: 'root',
  messages,
  has_more,
  ...rest,
});

test('log gives one page, and an empty one while nothing is stored', async () => {
  const page = pageOf([said(1, 'Hello')]);
  const { session, lines, errors } = scripted([page, reply(404, { code: 'session_log_missing' })]);
  assert.deepEqual(await session.log({ thread: 't', limit: 2, beforeSeq: 0, live: true }), page);
  const { messages, has_more } = await session.log({ before_seq: 9, live: false });
  assert.deepEqual([messages, has_more, errors], [[], false, []]);
  assert.deepEqual(lines(), [`${S}/log?thread=t&limit=2&before_seq=0&live=1`, `${S}/log?before_seq=9`]);
});

test('a hidden session, or a host without the route, is never an empty log', async () => {
  for (const refusal of [reply(404, { error: 'Not found' }), NO_ROUTE]) {
    for (const name of ['log', 'exportLog']) await assert.rejects(scripted([refusal]).session[name](), { status: 404 });
  }
});

test('exportLog reads every page of every thread', async () => {
  const threads = [{ thread_id: 'root' }, { thread_id: 'child' }];
  const { session, lines } = scripted([
    pageOf([said(7, 'c')], true, { threads, session: { session_id: 's' } }),
    pageOf([said(2, 'a'), said(4, 'b')]),
    pageOf([said(5, 'd')]),
  ]);
  assert.deepEqual(await session.exportLog(), {
    session_id: 's',
    schema: 'kortix.session/2',
    source: 'log',
    threads: [
      { thread_id: 'root', has_more: false, messages: [said(2, 'a'), said(4, 'b'), said(7, 'c')] },
      { thread_id: 'child', has_more: false, messages: [said(5, 'd')] },
    ],
  });
  assert.deepEqual(lines(), [
    `${S}/log?limit=500&live=1`,
    `${S}/log?thread=root&limit=500&before_seq=7`,
    `${S}/log?thread=child&limit=500&live=1`,
  ]);
});

test('a log whose pages lead nowhere is an error, and not a part taken for the whole', async () => {
  for (const messages of [[said(3, 'again')], []]) {
    const page = pageOf(messages, true, { threads: [{ thread_id: 'root' }] });
    await assert.rejects(scripted([page]).session.exportLog(), { code: 'UNEXPECTED_REPLY' });
  }
});

test('where the transcript route is gone, a transcript is made from the log', async () => {
  const call = { type: 'tool_call', name: 'bash', input: { command: 'ls' }, status: 'complete' };
  const answer = said(9, '', {
    role: 'assistant',
    reply_to: 'm1',
    error: { code: 'aborted', message: 'Stopped.' },
    blocks: [
      { type: 'reasoning', text: 'Hidden.' },
      { type: 'text', text: 'From the harness.', synthetic: true },
      { type: 'text', text: `Two\n lines ${'x'.repeat(100)}` },
      { type: 'attachment', name: 'a.png', mime: 'image/png' },
      { ...call, result: { content: [{ type: 'text', text: 'ok' }] } },
    ],
  });
  const pages = [
    pageOf([said(8, 'A summary.', { kind: 'compaction' }), answer], true),
    pageOf([said(0, 'a'), said(1, 'b')]),
  ];
  const read = async (options) => {
    const { session, errors } = scripted([NO_ROUTE, ...pages]);
    const transcript = await session.transcript(options);
    assert.deepEqual(errors, []);
    return transcript;
  };
  const compact = await read({ limit: 2, chars: 80 });
  assert.deepEqual(
    [compact.available, compact.complete, compact.source, compact.messages[0].text],
    [true, false, 'mirror', 'b'],
  );
  assert.deepEqual(compact.messages[1], {
    id: 'm9',
    parent_id: 'm1',
    role: 'assistant',
    created: null,
    completed: null,
    text: `Two lines ${'x'.repeat(69)}…`,
    tools: [{ tool: 'bash', status: 'completed' }],
    files: [{ filename: 'a.png', mime: 'image/png' }],
    reasoning_omitted: true,
    error: { name: 'aborted', message: 'Stopped.' },
  });
  const full = await read({ detail: 'full' });
  assert.deepEqual([full.complete, full.message_count, full.messages[2].text], [true, 3, answer.blocks[2].text]);
  assert.deepEqual(full.messages[2].tools, [
    { tool: 'bash', status: 'completed', input: '{"command":"ls"}', output: 'ok' },
  ]);
});

test('conversation reads the log, or the transcript of an older host, and then the authors', async () => {
  const author = { kind: 'member', name: 'Reviewer' };
  const older = { messages: [{ id: 'm1', role: 'user', text: 'Hello' }] };
  for (const [replies, asked] of [
    [[pageOf([said(1, 'Hello')])], []],
    [[NO_ROUTE, older], [`${S}/transcript?limit=500&detail=full`]],
  ]) {
    const { session, lines, errors } = scripted([...replies, { authors: { m1: author } }]);
    const [message] = (await session.conversation()).messages;
    assert.deepEqual([message.author, message.body, errors], [author, 'Hello', []]);
    assert.deepEqual(lines(), [`${S}/log?limit=500&live=1`, ...asked, `${S}/message-authors`]);
  }
});

test('only the unknown-route reply leads from one route to the other', async () => {
  for (const name of ['transcript', 'conversation']) {
    const { session, requests } = scripted([reply(404, { error: 'Not found' })]);
    await assert.rejects(session[name](), { status: 404 });
    assert.equal(requests.length, 1);
  }
});
