import assert from 'node:assert/strict';
import { test } from 'node:test';
import { MANIFEST, outcome, REVIEWER, start } from './support.js';

const WIDER = MANIFEST.replace('[project.session.read]', '[project.session.read, project.file.read]');

async function open(options) {
  const world = await start(options);
  const project = world.owner.kortix.project(world.host.projectId);
  const propose = (head_ref, changes) => {
    world.host.push(head_ref, changes);
    return project.changeRequests.open({ title: head_ref, head_ref });
  };
  return { ...world, project, requests: project.changeRequests, propose };
}

test('a change request is opened, read and merged, and its diff then stays as it was', async () => {
  const { host, project, requests, propose } = await open();
  const opened = await propose('wider', { 'kortix.yaml': WIDER, 'agents/mute.md': null, 'notes.md': 'a\nb\n' });
  const diff = await requests.diff(1);
  assert.deepEqual(
    diff.files.map(({ status, path, additions, deletions }) => `${status} ${path} +${additions} -${deletions}`),
    ['deleted agents/mute.md +0 -1', 'modified kortix.yaml +1 -1', 'added notes.md +2 -0'],
  );
  assert.match(diff.patch, /^\+ {4}kortix_permissions: \[project.session.read, project.file.read\]$/m);
  assert.equal((await requests.mergePreview(opened.cr_id)).can_fast_forward, true);

  const { change_request, merge } = await requests.merge(1);
  assert.deepEqual([change_request.status, merge.fast_forward, merge.base_sha_after], ['merged', true, diff.head_sha]);
  assert.equal((await project.files.read('kortix.yaml')).content, WIDER);
  host.push('wider', { 'later.md': '' });
  assert.deepEqual(await requests.diff(1), diff);
  for (const name of ['merge', 'close', 'reopen']) await assert.rejects(requests[name](1), { status: 409 });
});

test('changes to different lines merge, and those to the same lines conflict', async () => {
  const { host, project, requests, propose } = await open();
  await propose('wider', { 'kortix.yaml': WIDER });
  await propose('other', { 'kortix.yaml': MANIFEST.replace('[project.session.read]', 'none') });
  host.push('main', { 'kortix.yaml': `# Ours.\n${MANIFEST}` });
  assert.equal((await requests.merge(1)).merge.fast_forward, false);
  assert.deepEqual((await requests.mergePreview(2)).conflicts, ['kortix.yaml']);
  await assert.rejects(
    requests.merge(2),
    (error) => error.code === 'MERGE_CONFLICT' && error.data.conflicts[0] === 'kortix.yaml',
  );
  assert.equal((await project.files.read('kortix.yaml')).content, `# Ours.\n${WIDER}`);
  await assert.rejects(requests.open({ title: 'Again', head_ref: 'wider' }), { code: 'CR_HEAD_NOT_AHEAD' });
});

test('a request whose commits come along is merged too', async () => {
  const { requests, propose } = await open();
  const [first] = [
    await propose('notes', { 'a.md': '' }),
    await propose('notes', { 'b.md': '' }),
    await propose('apart', { 'c.md': '' }),
  ];
  assert.deepEqual((await requests.merge(2)).also_merged, [{ cr_id: first.cr_id, number: 1 }]);
  assert.deepEqual(
    (await requests.list('open')).change_requests.map(({ number }) => number),
    [3],
  );
});

test('closing, reopening, renaming and paging', async () => {
  const { requests, propose } = await open();
  for (const name of ['a', 'b', 'c']) await propose(name, { [`${name}.md`]: '' });
  assert.deepEqual(await requests.close(2), await requests.close(2));
  await assert.rejects(requests.update(2, { title: 'B' }), { status: 409 });
  assert.equal((await requests.reopen(2)).closed_at, null);
  await requests.update(2, { title: 'B' });
  const first = await requests.list({ limit: 2 });
  const second = await requests.list({ limit: 2, cursor: first.next_cursor });
  assert.deepEqual(
    [first, second].map((page) => page.change_requests.map(({ title }) => title)),
    [['c', 'B'], ['a']],
  );
  assert.equal(second.next_cursor, null);
});

test("a session's request is its own, and feedback reaches it", async () => {
  const { host, owner, agentOf, requests } = await open();
  const session = await owner.create({ agent_name: 'billing' });
  host.push(session.session_id, { 'a.md': '' });
  await agentOf(session).expect(201, 'POST', '/change-requests', { title: 'A', head_ref: session.session_id });
  assert.equal((await requests.list({ originSessionId: session.session_id })).change_requests.length, 1);
  assert.equal((await requests.requestChanges(1, 'Say why.')).delivering, true);
  assert.match((await owner.texts(session))[0], /Say why\.$/);
});

test('what the routes refuse', async () => {
  const members = [
    { email: 'owner@example.com', role: 'owner' },
    { email: REVIEWER, role: 'member', permissions: ['project.gitops.read'] },
  ];
  const { host, owner, person, agentOf, propose } = await open({ members });
  await propose('broken', { 'kortix.yaml': `${MANIFEST}  odd: 7\n` });
  const agent = agentOf(await owner.create({ agent_name: 'billing' }));
  const opening = { title: 'T', head_ref: 'broken' };
  for (const [caller, line, body, expected] of [
    [owner, 'POST ', { head_ref: 'broken' }, '400'],
    [owner, 'POST ', { ...opening, head_ref: 'main' }, '400'],
    [owner, 'POST ', { ...opening, head_ref: 'missing' }, '400'],
    [agent, 'POST ', { ...opening, base_ref: 'other' }, '400 CR_BASE_NOT_SESSION_BASE'],
    [agent, 'POST ', { ...opening, session_id: host.projectId }, '400 CR_SESSION_ID_MISMATCH'],
    [owner, 'GET ?cursor=garbled', undefined, '400'],
    [owner, 'GET ?status=draft', undefined, '400'],
    [owner, 'GET /9', undefined, '404'],
    [person(REVIEWER), 'GET /1/diff', undefined, '404'],
    [person(REVIEWER), 'POST /1/merge', {}, '403 project_role_insufficient'],
    [owner, 'POST /1/merge', {}, '422 MANIFEST_INVALID'],
  ]) {
    const [method, tail] = line.split(' ');
    assert.equal(
      outcome(await caller.call(method, `/change-requests${tail}`, body)),
      expected,
      line + JSON.stringify(body),
    );
  }
  assert.deepEqual((await person(REVIEWER).read('/change-requests')).change_requests, []);
  for (const [branch, changes] of [
    ['a b', {}],
    ['ok', { '../a': '' }],
    [7, {}],
    ['ok', { a: 7 }],
  ]) {
    assert.throws(() => host.push(branch, changes), { code: 'invalid-argument' });
  }
});

test('a session that no grant governs may merge any request but its own', async () => {
  const { host, owner, agentOf } = await open({ files: { 'README.md': '' } });
  const [author, other] = [await owner.create(), await owner.create()];
  host.push(author.session_id, { 'a.md': '' });
  await agentOf(author).expect(201, 'POST', '/change-requests', { title: 'A', head_ref: author.session_id });
  assert.equal(outcome(await agentOf(author).call('POST', '/change-requests/1/merge')), '403 CR_SELF_MERGE_REFUSED');
  await agentOf(other).expect(200, 'POST', '/change-requests/1/merge');
});
