import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runtimeSupports } from 'agent-remit/client';
import { at, FILES, MANAGER, MANIFEST, MEMBERS, OUTSIDER, outcome, REVIEWER, start, UNASSIGNED } from './support.js';

const tryCreate = (who, body = {}) => who.call('POST', '/sessions', body);
const withoutText = ({ message, ...body }) => ({ ...body, message: typeof message });

test("a session acts as its agent, whatever its owner's role, and gets new grants at once", async () => {
  const { host, owner, agentOf } = await start();
  const agent = agentOf(await owner.create({ agent_name: 'mute' }));
  assert.deepEqual(withoutText((await tryCreate(agent)).body), {
    error: true,
    message: 'string',
    status: 403,
    code: 'agent_scope_insufficient',
    action: 'project.session.start',
  });
  host.setFiles({ ...FILES, 'kortix.yaml': MANIFEST.replace('[project.session.read]', '[project.session.start]') });
  assert.equal(outcome(await tryCreate(agent)), '201');
});

test('a manifest that cannot be read grants nothing, and the refusal says why', async () => {
  const { host, owner, agentOf } = await start();
  const agent = agentOf(await owner.create());
  for (const [manifest, reason, ...expected] of [
    ['agents: [', /does not parse/, '403 agent_scope_insufficient', '400 AGENT_NOT_DECLARED'],
    [`${MANIFEST}imports: [gone.yaml]`, /imports/, '403 agent_scope_insufficient', '400 AGENT_NOT_DECLARED'],
    [null, /not loaded/, '503 manifest_unreadable', '503 manifest_unreadable'],
  ]) {
    host.setFiles({ ...FILES, 'kortix.yaml': manifest });
    const refusals = [await tryCreate(agent), await tryCreate(owner)];
    assert.deepEqual(refusals.map(outcome), expected);
    for (const { body } of refusals) assert.match(body.message ?? body.error, reason);
  }
});

test('a ceiling bounds an agent, and the client reads it back', async () => {
  const { host, owner, person, agentOf } = await start({
    ceilings: { ops: ['project.session.read'], billing: 'member' },
  });
  assert.equal(outcome(await tryCreate(agentOf(await owner.create()))), '403 agent_ceiling_insufficient');
  const billing = agentOf(await owner.create({ agent_name: 'billing' }));
  assert.equal(outcome(await billing.call('GET', '/files')), '403 agent_ceiling_insufficient');

  const ceiling = (who, agent) => who.kortix.project(host.projectId).agentCeiling(agent);
  assert.deepEqual(await ceiling(owner, 'ops'), ['project.session.read']);
  assert.equal((await ceiling(owner, 'billing')).length, 15);
  assert.equal(await ceiling(owner, 'mute'), undefined);
  assert.equal(await ceiling(person(MANAGER), 'ops'), 'unknown');
  const { account_id } = await owner.read('');
  assert.equal(outcome(await billing.call('GET', `/v1/accounts/${account_id}/iam/roles`)), '403 token_out_of_scope');
});

test('people are refused by role and by assignment', async () => {
  const { person } = await start();
  const flag = { feature: 'human_messaging', enabled: false };
  assert.equal(outcome(await person(OUTSIDER).call('GET', '')), '403 no_project_membership');
  assert.equal(outcome(await person(REVIEWER).call('PATCH', '/features', flag)), '403 project_role_insufficient');
  assert.equal(outcome(await tryCreate(person(UNASSIGNED))), '403 no_agent_access');
  assert.equal(outcome(await tryCreate(person(MANAGER), { agent_name: 'billing' })), '201');
  const { body } = await tryCreate(person(REVIEWER), { agent_name: 'billing' });
  assert.deepEqual([body.code, body.accessible_agents, body.error], ['agent_not_accessible', ['ops'], body.message]);
});

test('a custom role adds to a member, and `all` assigns every agent', async () => {
  const members = [
    ...MEMBERS,
    { email: 'a@example.com', role: 'member', agents: 'all', permissions: ['project.file.read'] },
  ];
  const { person } = await start({ members });
  await person('a@example.com').create({ agent_name: 'billing' });
  assert.equal((await person('a@example.com').read('/files')).length, 4);
  assert.equal(outcome(await tryCreate(person(MANAGER), { agent_name: 'billing' })), '403 agent_not_accessible');
});

test("someone else's prompt leaves nobody behind a session, which can still answer its parent", async () => {
  const { owner, person, agentOf } = await start();
  const parent = await owner.create({ agent_name: 'billing' });
  const conversation = await agentOf(parent).ask([REVIEWER]);
  const startBilling = async (session) => outcome(await tryCreate(agentOf(session), { agent_name: 'billing' }));

  await agentOf(parent).say(conversation, 'From an agent');
  assert.equal(await startBilling(conversation), '201');
  await person(REVIEWER).say(conversation, 'Yes');
  await owner.say(conversation, 'It is me again');
  assert.equal(await startBilling(conversation), '403 agent_not_accessible');
  assert.equal(await startBilling(await agentOf(conversation).create()), '403 agent_not_accessible');
  assert.equal(typeof (await owner.get(conversation)).metadata.on_behalf_of_cleared_at, 'string');

  await agentOf(conversation).say(parent, 'They agree');
  await owner.expect(200, 'PUT', at(parent, '/sharing'), { mode: 'project' });
  await agentOf(conversation).say(parent, 'Sharing the parent takes no right away');
  assert.equal(await startBilling(parent), '201');
});

test('a session keeps the repository switch that it started with', async () => {
  const files = { ...FILES, 'kortix.yaml': MANIFEST.replace('billing:', 'billing:\n    workspace: runtime') };
  const { host, owner, agentOf } = await start({ files });
  const before = agentOf(await owner.create({ agent_name: 'billing' }));
  host.setFiles(FILES);
  assert.equal(outcome(await before.call('GET', '/files')), '403');
  assert.equal((await before.read('/detail')).config.manifest_raw, null);
  assert.equal(outcome(await agentOf(await owner.create({ agent_name: 'billing' })).call('GET', '/files')), '200');
});

test('in an ungoverned project, a session is judged as the person who started it', async () => {
  const members = [MEMBERS[0], { email: REVIEWER, role: 'member', agents: 'all' }];
  const { host, owner, person, agentOf } = await start({ files: { 'kortix.toml': 'kortix_version = 1\n' }, members });
  const session = await owner.create();
  assert.equal(session.agent_name, 'default');
  assert.equal(outcome(await agentOf(session).call('GET', '/files')), '200');
  assert.equal(
    outcome(await agentOf(await person(REVIEWER).create()).call('GET', '/files')),
    '403 project_role_insufficient',
  );
  await agentOf(session).ask([REVIEWER]);
  host.setFiles({});
  await agentOf(session).create();
  host.setFiles(FILES);
  assert.equal(outcome(await tryCreate(agentOf(session))), '403 agent_scope_insufficient');
});

test('the harness is fixed at creation, and pi refuses what it lacks', async () => {
  const { host, owner } = await start();
  const onPi = await owner.create();
  await owner.kortix.project(host.projectId).updateFeatureFlag('pi_harness', false);
  const probe = async (session) => {
    const handle = owner.kortix.session(host.projectId, session.session_id);
    const { sandboxId, runtimeSessionId } = await handle.ensureReady();
    const { harness, capabilities } = (await handle.health()).health;
    return [
      harness.id,
      runtimeSupports(capabilities, 'session.compact'),
      runtimeSupports(capabilities, 'session.fork'),
      outcome(await owner.call('POST', `/v1/p/${sandboxId}/8000/session/${runtimeSessionId}/fork`, {})),
      outcome(await owner.call('GET', `/v1/p/${sandboxId}/8000/global/config`)),
    ];
  };
  assert.deepEqual(await probe(onPi), ['pi', true, false, '501 feature_not_supported', '404']);
  assert.deepEqual(await probe(await owner.create()), [
    'opencode',
    true,
    true,
    '501 not_simulated',
    '501 not_simulated',
  ]);
});

test('flags are read, chosen, and returned to their default', async () => {
  const { host, owner } = await start();
  const project = owner.kortix.project(host.projectId);
  assert.deepEqual((await project.get()).experimental, { human_messaging: true, pi_harness: true });
  const { experimental_features, metadata } = await project.updateFeatureFlag('human_messaging', null);
  assert.deepEqual(
    [experimental_features[0].enabled, experimental_features[0].overridden, metadata],
    [false, false, { experimental: {} }],
  );
  for (const body of [
    { feature: 'other', enabled: true },
    { feature: 'pi_harness', enabled: 1 },
    { feature: 'pi_harness' },
  ]) {
    await owner.expect(400, 'PATCH', '/features', body);
  }
});

test("the project's files and configuration go only to those who may read them", async () => {
  const skill = '---\nname: refund\ndescription: Refunds an order.\n---\n';
  const { host, owner, person } = await start({
    files: { ...FILES, 'skills/refund/SKILL.md': skill, 'logo.png': null },
  });
  const project = owner.kortix.project(host.projectId);
  const { revision: _, ...file } = await project.files.read('kortix.yaml');
  assert.deepEqual(file, { path: 'kortix.yaml', ref: 'main', content: MANIFEST });
  assert.equal((await project.files.list({ path: 'agents' })).length, 3);
  assert.deepEqual([await project.files.list({ path: 'agent' }), await project.files.list({ ref: 'other' })], [[], []]);
  for (const path of ['/kortix.yaml', 'agents/../kortix.yaml', 'missing', 'logo.png']) {
    await assert.rejects(project.files.read(path), { status: 404 });
  }

  const { config, file_count } = await project.detail();
  const permissions = ['project.session.start', 'project.session.read'];
  assert.deepEqual([config.default_agent, config.agents[1].scope.kortix_permissions, file_count], ['ops', 'all', 6]);
  assert.deepEqual(config.agents[0], {
    name: 'ops',
    path: 'agents/ops.md',
    description: 'Runs routine jobs.',
    mode: 'primary',
    enabled: true,
    model: null,
    scope: { env: [], connectors: [], kortix_permissions: permissions, kortix_cli: permissions, apps: [] },
  });
  assert.deepEqual(config.skills, [
    { name: 'refund', path: 'skills/refund/SKILL.md', description: 'Refunds an order.' },
  ]);
  const seen = await person(REVIEWER).read('/detail');
  assert.deepEqual(
    [seen.config.manifest_raw, seen.config.agents.length, seen.config.skills, seen.files],
    [MANIFEST, 3, [], []],
  );
});
