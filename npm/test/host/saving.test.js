import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { test } from 'node:test';
import { createMemoryHostStore } from 'agent-remit/host';
import { at, FILES, MANIFEST, outcome, REVIEWER, start } from './support.js';

const CURRENT = `default_agent: ops
builtin_agents: { my_kortix: true }
env:
  optional: [PAGER_KEY, STRIPE_KEY]
connectors:
  - { slug: mail, provider: mcp, url: "https://mail.example.com/mcp" }
agents:
  # Keep this one small.
  ops:
    prompt: You run jobs.
    tools: [read]
    secrets: [PAGER_KEY]
    kortix_permissions: [project.agent.write, project.secret.read]
  retired:
    enabled: false
    prompt: You rest.
    tools: [read]
    subagents: none
    connectors: [mail]
    connectors_required: [mail]
    permission: { bash: deny }
`;

async function open(options) {
  const world = await start(options);
  const project = world.owner.kortix.project(world.host.projectId);
  const write = async (caller, path, content, more) => {
    const { revision } = await project.files.read(path);
    return outcome(
      await caller.call('PUT', '/files/content', { path, ref: 'main', content, expected_revision: revision, ...more }),
    );
  };
  return { ...world, project, write, text: async (path, ref) => (await project.files.read(path, ref)).content };
}

test("a file's revision is git's, and a write is a commit that governs the next request", async () => {
  const { project, owner, agentOf, text } = await open();
  const { revision } = await project.files.read('kortix.yaml');
  assert.equal(revision, createHash('sha1').update(`blob ${MANIFEST.length}\0${MANIFEST}`).digest('hex'));
  const [{ tip: before }] = (await project.git.branches()).branches;
  const agent = agentOf(await owner.create());
  await agent.expect(200, 'GET', '/sessions');

  const content = MANIFEST.replace(', project.session.read', '');
  const { commit_sha } = await project.files.write({
    path: 'kortix.yaml',
    ref: 'main',
    content,
    expected_revision: revision,
  });
  assert.deepEqual([await text('kortix.yaml', before), await text('kortix.yaml', commit_sha)], [MANIFEST, content]);
  await agent.expect(403, 'GET', '/sessions');
});

test('what a write refuses, and that nothing is then saved', async () => {
  const { owner, person, agentOf, write, text } = await open();
  const session = await owner.create({ agent_name: 'billing' });
  for (const [caller, content, more, expected] of [
    [owner, 'a: b', { expected_revision: '0'.repeat(40) }, '409'],
    [owner, 'a: b', { path: 'new.md' }, '409'],
    [owner, 'a: b', { ref: 'missing' }, '404'],
    [owner, 'a: [', {}, '409 manifest_invalid'],
    ...[{ path: '../a' }, { path: '/a' }, { ref: '-x' }, { expected_revision: 'ABC' }, { content: undefined }].map(
      (more) => [owner, 'a: b', more, '400'],
    ),
    [owner, 'x'.repeat(2_000_001), {}, '400'],
    [person(REVIEWER), 'a: b', {}, '403 project_role_insufficient'],
    [agentOf(session), 'a: b', {}, '403'],
  ]) {
    assert.equal(await write(caller, 'kortix.yaml', content, more), expected, JSON.stringify(more));
  }
  assert.equal(await text('kortix.yaml'), MANIFEST);

  assert.equal((await agentOf(session).expect(200, 'POST', at(session, '/commit-push'))).pushed, true);
  assert.equal(await write(agentOf(session), 'kortix.yaml', 'a: b', { ref: session.session_id }), '200');
});

test('what was saved outlives a restart, until that file is given anew or setFiles replaces everything', async () => {
  const store = createMemoryHostStore();
  const first = await open({ store });
  for (const path of ['agents/ops.md', 'agents/mute.md']) await first.write(first.owner, path, 'Saved.');
  const files = { ...FILES, 'agents/mute.md': 'Given.' };
  const { host, text } = await open({ store, files });
  assert.deepEqual([await text('agents/ops.md'), await text('agents/mute.md')], ['Saved.', 'Given.']);
  host.setFiles(files);
  assert.equal(await text('agents/ops.md'), FILES['agents/ops.md']);
});

test('a folder is listed page by page', async () => {
  const { project } = await open();
  const first = await project.files.listDirectory({ limit: 1 });
  const second = await project.files.listDirectory({ limit: 1, cursor: first.next_cursor });
  const entries = [...first.entries, ...second.entries].map(({ path, type }) => `${type} ${path}`);
  assert.deepEqual([entries, second.next_cursor], [['directory agents', 'file kortix.yaml'], null]);
});

test("a partial block resets what Kortix resets, and patch doesn't", async () => {
  const { project, text } = await open({ files: { 'kortix.yaml': CURRENT } });
  const { block } = await project.agentConfig.get('retired');
  const { subagents: _, ...kept } = block;
  assert.deepEqual((await project.agentConfig.patch('retired', { secrets: ['STRIPE_KEY'] })).block, {
    ...kept,
    secrets: ['STRIPE_KEY'],
  });

  const reset = await project.agentConfig.update('retired', { secrets: 'all' });
  assert.deepEqual(reset.block, { secrets: 'all', tools: 'all', behavior: block.behavior });
  const emptied = await project.agentConfig.update('retired', { tools: 'none', behavior: { description: 'Rests.' } });
  assert.deepEqual(emptied.block, { tools: 'none', behavior: { description: 'Rests.' } });
  assert.match(await text('kortix.yaml'), /# Keep this one small/);
});

test('in version 2, a block is saved to the manifest and the agent file together, and may add an agent', async () => {
  const { project, text } = await open();
  await project.agentConfig.patch('ops', { behavior: { permission: { bash: 'ask' } } });
  assert.match(await text('agents/ops.md'), /description: Runs routine jobs.*bash: ask.*You run routine jobs/s);
  await project.agentConfig.update('mute', { behavior: {} });
  assert.equal(await text('agents/mute.md'), '');
  await project.agentConfig.update('scout', { secrets: ['KEY'], behavior: { prompt: 'You scout.' } });
  assert.deepEqual(
    [await text('agents/scout.md'), (await project.detail()).config.agents.at(-1).scope.env],
    ['You scout.', ['KEY']],
  );
});

test('scope, the default agent and one more secret', async () => {
  const { project } = await open({ files: { 'kortix.yaml': CURRENT.replace('enabled: false', 'enabled: true') } });
  const scope = await project.setAgentScope('retired', { env: 'all', connectors: [] });
  assert.deepEqual(scope, {
    ok: true,
    agent: 'retired',
    env: 'all',
    connectors: [],
    apps: [],
    connectors_required: [],
    policy_sets: {},
  });
  await project.setDefaultAgent('retired');
  assert.equal((await project.grantSecret('STRIPE_KEY', 'ops')).already_granted, false);
  assert.equal((await project.grantSecret('STRIPE_KEY', 'retired')).already_granted, true);
  const { config } = await project.detail();
  const both = ['PAGER_KEY', 'STRIPE_KEY'];
  assert.deepEqual(
    [config.default_agent, config.agents.slice(0, 2).map(({ scope }) => scope.env)],
    ['retired', [both, both]],
  );
});

test('what the agent routes refuse', async () => {
  const { owner, person, agentOf, text } = await open({ files: { 'kortix.yaml': CURRENT } });
  const agent = agentOf(await owner.create());
  for (const [caller, line, body, expected] of [
    [owner, 'GET /agents/nobody/config', undefined, '404 agent_not_found'],
    [owner, 'PUT /agents/nobody/scope', { env: [] }, '404 agent_not_found'],
    [owner, 'PUT /agents/ops/config', { toolz: 'all' }, '400 invalid_body'],
    [owner, 'PUT /agents/ops/config', { secrets: 'some' }, '400 invalid_body'],
    [owner, 'PUT /agents/ops/config', { file: 'other.md' }, '400 invalid_config'],
    [owner, 'PUT /agents/ops/config', { kortix_permissions: ['project.sesion.read'] }, '400 invalid_config'],
    [owner, 'PUT /agents/mykortix/config', {}, '409 builtin_agent_managed'],
    [owner, 'PUT /agents/ops/scope', {}, '400 nothing_to_update'],
    [owner, 'PUT /agents/ops/scope', { env: 'none' }, '400 invalid_body'],
    [owner, 'PUT /agents/ops/scope', { policy_sets: { mail: 7 } }, '400 invalid_policy_set_name'],
    [owner, 'PUT /default-agent', { agent: 'retired' }, '400 invalid_config'],
    [person(REVIEWER), 'PUT /agents/ops/scope', { env: [] }, '403 project_role_insufficient'],
    [agent, 'PUT /agents/ops/scope', { policy_sets: {} }, '403 agent_scope_insufficient'],
    [agent, 'PUT /agents/ops/scope', { env: 'all' }, '403 agent_grant_escalation'],
    [agent, 'PUT /agents/retired/config', { connectors: ['mail'] }, '403 agent_grant_escalation'],
    [agent, 'POST /secrets/STRIPE_KEY/grant', { agent: 'ops' }, '403 agent_grant_escalation'],
  ]) {
    assert.equal(outcome(await caller.call(...line.split(' '), body)), expected, `${line} ${JSON.stringify(body)}`);
  }
  assert.equal(await text('kortix.yaml'), CURRENT);
});
