import assert from 'node:assert/strict';
import { test } from 'node:test';
import { at, ids, MANAGER, REVIEWER, start } from './support.js';

test('pages run from the last updated, then by id, and only a missing cursor ends them', async () => {
  const { owner, person } = await start({ now: () => 1_800_000_000_000 });
  const created = [];
  for (let n = 0; n < 4; n++) created.push((await owner.create()).session_id);
  const expected = created.sort().reverse();

  const pages = [];
  const cursors = [''];
  while (cursors.at(-1) !== null) {
    const { body, headers } = await owner.call('GET', `/sessions?limit=2&cursor=${cursors.at(-1)}`);
    pages.push(ids(body));
    cursors.push(headers.get('x-next-cursor'));
  }
  assert.deepEqual(pages, [expected.slice(0, 2), expected.slice(2), []]);

  assert.deepEqual(await owner.list('limit=2&cursor=nonsense'), pages[0]);
  assert.deepEqual(await owner.list(`limit=2&started_by=me&cursor=${cursors[1]}`), pages[0]);
  const own = await person(REVIEWER).create();
  assert.deepEqual(await person(REVIEWER).list(`limit=2&cursor=${cursors[2]}`), [own.session_id]);
});

test('a prompt moves its session to the top, and a page brings its ancestors', async () => {
  const { owner, agentOf } = await start();
  const top = await owner.create({ initial_prompt: 'Begin' });
  const middle = await agentOf(top).create();
  const bottom = await agentOf(middle).create();
  const other = await owner.create();
  await owner.say(bottom, 'Hello');
  assert.deepEqual(await owner.list('limit=2'), ids([bottom, other, middle, top]));
  assert.deepEqual(await agentOf(middle).list(), ids([bottom, middle]));

  const row = (await owner.read('/sessions')).at(-1);
  assert.deepEqual([row.runtime_status, row.metadata.initial_prompt], ['active', undefined]);
  assert.equal((await owner.get(top)).metadata.initial_prompt, 'Begin');
});

test('filters combine, and a root matches through the children that the caller sees', async () => {
  const { owner, person, agentOf } = await start();
  const root = await owner.create({ name: 'Exports', labels: ['a'] });
  const child = await agentOf(root).create({ name: 'Clean up ÉCRAN', labels: ['a', 'b'] });
  const gone = await agentOf(root).create();
  await owner.expect(200, 'DELETE', at(gone));
  const theirs = await person(REVIEWER).create();
  await person(REVIEWER).expect(200, 'PUT', at(theirs, '/sharing'), { mode: 'project' });

  const rows = [
    ['parent=root', [theirs, root]],
    [`parent=${root.session_id}`, [child]],
    ['parent=unheard-of', []],
    ['started_by=others', [theirs]],
    ['started_by=me&parent=root', [root]],
    ['started_by=automated', []],
    ['label=a&label=b', [child]],
    ['label=A', []],
    ['label=b&parent=root', [root]],
    ['q=écran', [child, root]],
    ['q=the+reviewer', [theirs]],
    [`q=${root.session_id.slice(0, 13)}`, [root]],
    ['scope=project&unknown=1', [theirs, gone, child, root]],
  ];
  for (const [query, expected] of rows) assert.deepEqual(await owner.list(query), ids(expected), query);
  const [found] = await owner.read('/sessions?parent=root&q=clean');
  assert.deepEqual([found.child_count, found.search_match], [1, 'child']);

  await owner.expect(200, 'PUT', at(root, '/sharing'), { mode: 'project' });
  assert.deepEqual(await person(MANAGER).list('parent=root&q=clean'), []);
  await person(REVIEWER).expect(403, 'GET', '/sessions?scope=project');
  for (const query of ['limit=0', 'limit=201', 'limit=1.5', 'participant=you', 'q=+', 'label=', 'parent=']) {
    assert.equal((await owner.expect(400, 'GET', `/sessions?${query}`)).issues[0].path[0], query.split('=')[0]);
  }
});

test('a search that few match gives short pages, and the client still finds every match', async () => {
  const { host, owner } = await start();
  const needle = await owner.create({ name: 'needle' });
  for (let n = 0; n < 2001; n++) await owner.create();
  const { sessions } = owner.kortix.project(host.projectId);
  const first = await sessions.listPage({ q: 'needle' });
  assert.deepEqual([first.items, typeof first.next_cursor], [[], 'string']);
  assert.deepEqual(ids((await sessions.listPage({ q: 'needle', cursor: first.next_cursor })).items), ids([needle]));
});

test('an unchanged page is 304', async () => {
  const { owner } = await start();
  const session = await owner.create();
  const cached = { 'if-none-match': (await owner.call('GET', '/sessions')).headers.get('etag') };
  await owner.expect(304, 'GET', '/sessions', undefined, cached);
  await owner.say(session, 'Hello');
  await owner.expect(200, 'GET', '/sessions', undefined, cached);
});

test('an update renames, replaces labels and merges metadata', async () => {
  const { owner } = await start();
  const session = await owner.create({ name: ' First ', metadata: { kept: 1, dropped: 2 } });
  const update = (body) => owner.expect(200, 'PATCH', at(session), body);
  const updated = await update('{"name":"Second","labels":[" a","a","b"],"metadata":{"dropped":null,"__proto__":3}}');
  assert.deepEqual([updated.name, updated.custom_name, updated.labels], ['Second', 'Second', ['a', 'b']]);
  assert.equal(
    JSON.stringify(updated.metadata),
    '{"kept":1,"__proto__":3,"name":"First","custom_name":"Second","source":"ui"}',
  );
  assert.equal((await update({})).name, 'Second');
  assert.equal((await update({ name: null })).name, 'First');
  await owner.expect(400, 'PATCH', at(session), { status: 'stopped' });
});

test('sessions are filtered by agent, creator and time, and no view has any', async () => {
  const { host, owner } = await start();
  const [ops, billing] = [await owner.create(), await owner.create({ agent_name: 'billing' })];
  const { sessions } = owner.kortix.project(host.projectId);
  for (const [filter, expected] of [
    [{ agent: 'ops' }, [ops]],
    [{ updatedAfter: new Date(ops.updated_at) }, [billing]],
    [{ createdBy: ops.created_by }, [billing, ops]],
    [{ createdBy: host.projectId }, []],
    [{ view: 'archived' }, []],
  ]) {
    assert.deepEqual(ids(await sessions.list(filter)), ids(expected));
  }
  await assert.rejects(sessions.list({ updatedAfter: 'yesterday' }), { status: 400 });
});
