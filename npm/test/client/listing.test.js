import assert from 'node:assert/strict';
import { test } from 'node:test';
import { collect, reply, scripted } from './support.js';

const LIST = 'GET /v1/projects/p/sessions';
const rows = (ids) => [...ids].map((session_id) => ({ session_id }));
const pageOf = (items, cursor) => reply(200, items, cursor ? { 'X-Next-Cursor': cursor } : {});
const idsOf = (sessions) => sessions.map((session) => session.session_id).join('');
const walk = async (host, options) => idsOf(await collect(host.project.sessions.iterate(options)));

test('options become the query, and empty ones are left out', async () => {
  for (const [options, query] of [
    [undefined, ''],
    [{ scope: 'visible', cursor: null, q: '', labels: [], parent: undefined }, ''],
    [{ limit: 0, participant: 'me', scope: 'project' }, '?limit=0&participant=me&scope=project'],
    [{ q: 'a & b', startedBy: 'others', labels: ['x', 'y z'] }, '?q=a+%26+b&started_by=others&label=x&label=y+z'],
    [{ agent: 'ops', view: 'archived', spaceId: 's', group: 'g' }, '?agent=ops&space_id=s&group=g&archived=only'],
    [
      { createdBy: 'u', updatedAfter: new Date(0), team_lead: true, unheardOf: undefined },
      '?created_by=u&updated_after=1970-01-01T00%3A00%3A00.000Z&team_lead=true',
    ],
  ]) {
    const host = scripted([[]]);
    assert.deepEqual(await host.project.sessions.listPage(options), { items: [], next_cursor: null });
    assert.deepEqual(host.lines(), [LIST + query]);
  }
});

test('a page keeps its repeats, and list follows no cursor', async () => {
  const { project, requests } = scripted([pageOf(rows('aa'), 'next')]);
  assert.deepEqual(await project.sessions.listPage(), { items: rows('aa'), next_cursor: 'next' });
  assert.deepEqual([await project.sessions.list(), requests.length], [rows('aa'), 2]);
});

test('iterate drops repeats, survives empty pages and keeps its filters', async () => {
  const pages = ['abz', '', '', '', '', 'z', 'cz'].map((ids, index) => pageOf(rows(ids), `c${index}`));
  const host = scripted([...pages, []]);
  assert.equal(await walk(host, { q: 'x', cursor: 'start' }), 'abzc');
  const cursors = ['start', ...pages.map((_, index) => `c${index}`)];
  assert.deepEqual(
    host.lines(),
    cursors.map((cursor) => `${LIST}?cursor=${cursor}&q=x`),
  );
});

test('iterate fetches no page before it is wanted', async () => {
  const host = scripted([pageOf(rows('ab'), 'next')]);
  for await (const session of host.project.sessions.iterate()) if (session.session_id === 'b') break;
  assert.equal(host.requests.length, 1);
});

test('iterate stops in a circle, even one whose cursors never repeat', async () => {
  const looping = scripted([pageOf(rows('a'), 'one'), pageOf(rows('b'), 'two'), pageOf(rows('c'), 'one')]);
  assert.deepEqual([await walk(looping), looping.requests.length], ['abc', 3]);

  for (const [pages, requests] of [
    [['ab'], 3],
    [['a', '', 'b'], 7],
    [[''], 1000],
  ]) {
    let served = 0;
    const host = scripted(() => pageOf(rows(pages[served++ % pages.length]), `fresh${served}`));
    assert.deepEqual([await walk(host), served], [pages.join(''), requests]);
  }
});

test('iterate rejects when a later page fails', async () => {
  await assert.rejects(walk(scripted([pageOf(rows('a'), 'next'), reply(403, {})])), { status: 403 });
});

test('askedYou puts the waiting first, and keeps only what the caller was asked into', async () => {
  const asked = (session_id, metadata, rest) => ({
    session_id,
    metadata: { participants: ['me', 'you'], ...metadata },
    ...rest,
  });
  const host = scripted([
    { user_id: 'me' },
    { experimental: { human_messaging: false } },
    pageOf(
      [
        asked(
          'a',
          { awaiting_reply: true, awaiting_reply_from: ['you'] },
          { initiator: { label: 'Ops' }, owner_name: 'x' },
        ),
        { session_id: 'plain', metadata: {} },
        { session_id: 'bare', metadata: null },
        asked('b', { awaiting_reply: true, awaiting_reply_from: ['me'] }, { initiator: null, owner_name: 'Owner' }),
      ],
      'next',
    ),
    [
      asked('theirs', { participants: ['you'], awaiting_reply: true }),
      asked('c', { awaiting_reply: false, awaiting_reply_from: ['me'] }, { owner_email: 'owner@example.com' }),
      asked('d', { awaiting_reply: true }),
    ],
  ]);
  assert.deepEqual(
    (await host.project.sessions.askedYou()).map(({ session_id, waiting, asker }) => [session_id, waiting, asker]),
    [
      ['b', true, 'Owner'],
      ['d', true, null],
      ['a', false, 'Ops'],
      ['c', false, 'owner@example.com'],
    ],
  );
  assert.deepEqual(host.lines().slice(0, 3), [
    'GET /v1/accounts/me',
    'GET /v1/projects/p',
    `${LIST}?limit=200&participant=me`,
  ]);
});

test('askedYou lists nothing on a host that has withdrawn messaging', async () => {
  const host = scripted([{ user_id: 'me' }, { experimental: { pi_harness: true } }]);
  assert.deepEqual([await host.project.sessions.askedYou(), host.requests.length], [[], 2]);
});

test('askedYou rejects when it cannot learn who the caller is', async () => {
  await assert.rejects(scripted([reply(401, {})]).project.sessions.askedYou(), { status: 401 });
});
