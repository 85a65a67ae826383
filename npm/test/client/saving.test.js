// The calls that save, and those of change requests: what each sends, and what it makes of a refusal.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as client from 'agent-remit/client';
import { page, rejection, reply, scripted } from './support.js';

const P = '/v1/projects/p';
const CR = '/change-requests';
const block = { tools: ['read'], enabled: false };
const file = { path: 'kortix.yaml', ref: 'main', content: 'a: b', expected_revision: 'f'.repeat(40) };
const opening = { title: 'Page people', head_ref: 'pager' };

/** A handle's method, its top-level function, the arguments, the request, its body, and a refusal that it can get. */
const CALLS = [
  ['agentConfig.get', 'getAgentConfig', ['a/b'], 'GET /agents/a%2Fb/config', undefined, [404, 'agent_not_found']],
  ['agentConfig.update', 'updateAgentConfig', ['ops', block], 'PUT /agents/ops/config', block, [400, 'invalid_config']],
  [
    'setAgentScope',
    'setAgentScope',
    ['ops', { env: [] }],
    'PUT /agents/ops/scope',
    { env: [] },
    [403, 'agent_grant_escalation'],
  ],
  [
    'setDefaultAgent',
    'updateProjectDefaultAgent',
    ['ops'],
    'PUT /default-agent',
    { agent: 'ops' },
    [409, 'repository_push_rejected'],
  ],
  ['setDefaultAgent', 'updateWorkspaceDefaultAgent', ['ops'], 'PUT /default-agent', { agent: 'ops' }, [502]],
  ['grantSecret', 'grantSecretToAgent', ['A B', 'ops'], 'POST /secrets/A%20B/grant', { agent: 'ops' }, [403]],
  ['files.write', null, [file], 'PUT /files/content', file, [409]],
  ['files.listDirectory', null, [{ path: 'a', cursor: 'c' }], 'GET /files?depth=1&path=a&cursor=c', undefined, [403]],
  [
    'git.branches',
    'listProjectBranches',
    [{ q: 'a', includeSessionBranches: true }],
    'GET /branches?q=a&include_session_branches=true',
    undefined,
    [403],
  ],
  [
    'toolCalls',
    'listToolCalls',
    [{ sessionId: 's', limit: 5 }],
    'GET /tool-calls?session_id=s&limit=5',
    undefined,
    [403],
  ],
  ['changeRequests.list', 'listChangeRequests', [], `GET ${CR}`, undefined, [403]],
  [
    'changeRequests.list',
    'listChangeRequests',
    ['open', { originSessionId: 's', cursor: 'c' }],
    `GET ${CR}?status=open&origin_session_id=s&cursor=c`,
    undefined,
    [400],
  ],
  ['changeRequests.list', null, [{ status: 'all', limit: 2 }], `GET ${CR}?status=all&limit=2`, undefined, [400]],
  ['changeRequests.get', 'getChangeRequest', [12], `GET ${CR}/12`, undefined, [404]],
  ['changeRequests.diff', 'getChangeRequestDiff', ['c'], `GET ${CR}/c/diff`, undefined, [400]],
  ['changeRequests.mergePreview', 'getChangeRequestMergePreview', ['c'], `GET ${CR}/c/merge-preview`, undefined, [404]],
  ['changeRequests.open', 'openChangeRequest', [opening], `POST ${CR}`, opening, [422, 'CR_HEAD_NOT_AHEAD']],
  ['changeRequests.update', 'updateChangeRequest', ['c', { title: 'T' }], `PATCH ${CR}/c`, { title: 'T' }, [409]],
  ['changeRequests.merge', 'mergeChangeRequest', ['c'], `POST ${CR}/c/merge`, {}, [503, 'CR_GOVERNANCE_UNVERIFIED']],
  [
    'changeRequests.merge',
    'mergeChangeRequest',
    ['c', { message: 'M' }],
    `POST ${CR}/c/merge`,
    { message: 'M' },
    [409, 'MERGE_CONFLICT'],
  ],
  ['changeRequests.close', 'closeChangeRequest', ['c'], `POST ${CR}/c/close`, {}, [409]],
  ['changeRequests.reopen', 'reopenChangeRequest', ['c'], `POST ${CR}/c/reopen`, {}, [409]],
  [
    'changeRequests.requestChanges',
    'requestChangesOnChangeRequest',
    ['c', 'Less.'],
    `POST ${CR}/c/request-changes`,
    { feedback: 'Less.' },
    [409],
  ],
  [
    'session.commit',
    'commitSessionChanges',
    [{ message: 'M' }],
    'POST /sessions/s/commit-push',
    { message: 'M' },
    [409],
  ],
  [
    'session.audit',
    null,
    [9, { includeEvents: false }],
    'GET /sessions/s/audit?limit=9&include_events=false',
    undefined,
    [403],
  ],
];

for (const [name, topLevel, args, line, body, [status, code]] of CALLS) {
  test(`${name} sends ${line}`, async () => {
    const answer = { unknown: null };
    const refusal = { error: 'No.', code, conflicts: ['a'] };
    const host = scripted([reply(status, refusal, { 'Retry-After': '5' }), page(200, '<h1>Sign in</h1>'), answer]);
    const method = name.split('.').reduce((owner, key) => owner[key], { ...host.project, session: host.session });

    const error = await rejection(method(...args));
    assert.deepEqual([error.status, error.code, error.data.conflicts], [status, code ?? String(status), ['a']]);
    await assert.rejects(method(...args), { code: 'UNEXPECTED_REPLY' });
    assert.deepEqual(await method(...args), answer);
    if (topLevel)
      assert.deepEqual(
        await { ...client }[topLevel]('p', ...(name.startsWith('session.') ? ['s'] : []), ...args),
        answer,
      );

    const sent = host.requests.map((request) => [`${request.method} ${request.url}`, request.body]);
    assert.deepEqual(sent, Array(topLevel ? 4 : 3).fill([line.replace(' ', ` ${P}`), body]));
  });
}

test('the top-level reads of a file and of a log', async () => {
  const host = scripted([{ messages: [] }]);
  await client.readProjectFile('p', 'a.md', 'main');
  await client.getSessionLogPage('p', 's', { limit: 1 });
  assert.deepEqual(host.lines(), [`GET ${P}/files/content?path=a.md&ref=main`, `GET ${P}/sessions/s/log?limit=1`]);
});

test('a wrong id, or nothing to save, is refused before it is sent', async () => {
  const { project, requests } = scripted([{}]);
  for (const call of [
    ...['..', '', 0, 1.5, undefined].map((id) => () => project.changeRequests.merge(id)),
    () => project.agentConfig.update('ops'),
    () => project.agentConfig.patch('ops', []),
    () => project.setAgentScope('ops', { secrets: ['KEY'] }),
    () => project.setDefaultAgent(null),
    () => project.changeRequests.mergeReviewed(12),
  ]) {
    await assert.rejects(call(), { code: 'invalid-argument' });
  }
  assert.deepEqual(requests, []);
});

test('patch sends back everything that it does not change', async () => {
  const behavior = { prompt: 'You run jobs.', permission: { bash: 'deny' }, model: 'small' };
  const { project, requests } = scripted([{ block: { ...block, apps: ['crm'], behavior } }, {}, { block: null }]);
  await project.agentConfig.patch('ops', {
    secrets: ['KEY'],
    tools: undefined,
    apps: null,
    behavior: { model: 'large' },
  });
  assert.deepEqual(requests[1].body, { ...block, secrets: ['KEY'], behavior: { ...behavior, model: 'large' } });
  await assert.rejects(project.agentConfig.patch('mykortix', {}), { code: 'NOT_EDITABLE' });
  assert.equal(requests.length, 3);
});

test('mergeReviewed merges only the head that was reviewed, and says if it moved during the merge', async () => {
  const at = (head_commit_sha) => ({ change_request: { head_commit_sha } });
  const reviewed = { diff: { cr_id: 'c', head_sha: 'one' } };
  for (const head of ['two', null]) {
    const host = scripted([at(head)]);
    await assert.rejects(host.project.changeRequests.mergeReviewed(reviewed), { code: 'CR_HEAD_MOVED' });
    assert.deepEqual(host.lines(), [`GET ${P}${CR}/c`]);
  }
  for (const [merged, asReviewed] of [
    ['one', true],
    ['two', false],
  ]) {
    const host = scripted([at('one'), at(merged)]);
    assert.deepEqual(await host.project.changeRequests.mergeReviewed(reviewed, { message: 'M' }), {
      ...at(merged),
      asReviewed,
    });
    assert.deepEqual([host.lines()[1], host.requests[1].body], [`POST ${P}${CR}/c/merge`, { message: 'M' }]);
  }
});
