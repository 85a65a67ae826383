import assert from 'node:assert/strict';
import { test } from 'node:test';
import { reply, scripted } from './support.js';

const IAM = '/v1/accounts/a/iam';
const ON_PROJECT = `${IAM}/assignments?scope_type=project&scope_id=p`;
const ON_ACCOUNT = `${IAM}/assignments?scope_type=account`;

const bound = (fields) => ({ principal_type: 'service_account', principal_id: 'sa', object_type: null, ...fields });
const member = bound({ role_id: 'stored-id', role_key: 'member', role_is_system: true, scope_type: 'project' });
const custom = bound({ role_id: 'custom', role_is_system: false, scope_type: 'account' });

const ROUTES = {
  '/v1/projects/p': { project_id: 'p', account_id: 'a' },
  [`${IAM}/agent-identities`]: {
    agents: [
      { project_id: 'other', agent_name: 'ops', service_account_id: 'elsewhere' },
      { project_id: 'p', agent_name: 'ops', service_account_id: 'sa' },
    ],
  },
  [ON_PROJECT]: { assignments: [member] },
  [ON_ACCOUNT]: { assignments: [custom] },
  [`${IAM}/roles`]: {
    roles: [
      { role_id: 'builtin:account', key: 'member', is_system: true, resource_type: 'account' },
      { role_id: 'lookalike', key: 'member', is_system: false, resource_type: 'project' },
      { role_id: 'builtin:user', key: 'member', is_system: true, resource_type: 'project' },
    ],
  },
  [`${IAM}/roles/builtin:user/permissions`]: { actions: ['project.read', 'project.session.read'] },
  [`${IAM}/roles/custom/permissions`]: { actions: ['project.read', 'project.file.read'] },
};

async function ceiling(changes, agent = 'ops') {
  const routes = { ...ROUTES, ...changes };
  const host = scripted(({ url }) => routes[url] ?? reply(404, {}));
  const result = await host.project.agentCeiling(agent);
  assert.deepEqual(host.errors, []);
  return result;
}

test('the ceiling is the union of the bound roles, with a system role found by its key and scope', async () => {
  assert.deepEqual(await ceiling(), ['project.read', 'project.session.read', 'project.file.read']);
});

test('a bound role that is empty is not the default ceiling', async () => {
  const changes = { [ON_PROJECT]: { assignments: [] }, [`${IAM}/roles/custom/permissions`]: { actions: [] } };
  assert.deepEqual(await ceiling(changes), []);
});

test('without an identity or a role of its own, an agent has the default ceiling', async () => {
  assert.equal(await ceiling({}, 'support'), undefined);
  const others = [{ principal_id: 'elsewhere' }, { principal_type: 'user' }, { object_type: 'secret' }];
  const assignments = others.map((fields) => ({ ...member, ...fields }));
  assert.equal(await ceiling({ [ON_PROJECT]: { assignments }, [ON_ACCOUNT]: { assignments: [] } }), undefined);
});

test('if any read fails or makes no sense, the ceiling is unknown', async () => {
  for (const route of Object.keys(ROUTES)) {
    for (const answer of [reply(403, {}), reply(500, {}), {}]) {
      assert.equal(await ceiling({ [route]: answer }), 'unknown', route);
    }
  }
  assert.equal(await ceiling({ [`${IAM}/roles`]: { roles: [] } }), 'unknown');
});

test('an abort is not an answer', async () => {
  await assert.rejects(scripted([]).project.agentCeiling('ops', { signal: AbortSignal.abort() }), { code: 'ABORTED' });
});
