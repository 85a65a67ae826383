import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openProject } from 'agent-remit';
import { BROKEN_MANIFEST, FILES, MANIFEST } from '../core/example.js';
import { folder } from '../node/folders.js';
import { remit } from './remit.js';

const RULES = `connectors:
  - slug: crm
    provider: mcp
    url: https://crm.example.com/mcp
    policies:
      - { match: refund, action: block, conditions: [{ arg: amount, match: "9*" }] }
triggers:
  - { slug: nightly, type: cron, cron: "0 0 3 * * *", prompt: Tidy up., agent: billing }
`;
const PROJECT = {
  ...FILES,
  'kortix.yaml': MANIFEST.replace('    secrets:', '    connectors: [crm]\n    secrets:') + RULES,
};

test("--json prints the SDK's own answers", (t) => {
  const dir = folder(t, PROJECT);
  const project = openProject(PROJECT);
  const support = project.agent('support');
  const opencode = project.agent('support', { harness: 'opencode' });
  const member = project.person({ role: 'member', id: 'm' }, { assignments: [{ agent: 'support', user: 'm' }] });
  const asMember = '--role member --person {"id":"m"} --assignments [{"agent":"support","user":"m"}]';
  const denial = { code: 'agent_scope_insufficient', action: 'project.file.read' };
  const answers = {
    'explain support bash git': support.explain('bash', 'git'),
    'explain support grep x --harness opencode --directory /srv': opencode.explain('grep', 'x', { directory: '/srv' }),
    'explain support edit a.txt --subagent billing': support.subagent('billing').explain('edit', 'a.txt'),
    'explain-connector support crm refund --risk write --args {"amount":90}': support.explainConnector({
      connector: 'crm',
      tool: 'refund',
      risk: 'write',
      args: { amount: 90 },
    }),
    [`explain-denial ${JSON.stringify(denial)} --as support`]: project.explainDenial(denial, { agent: 'support' }),
    'can do project.write --as support --ceiling member': project
      .agent('support', { ceiling: 'member' })
      .can('project.write'),
    'can do project.write --as support --ceiling project.write': project
      .agent('support', { ceiling: ['project.write'] })
      .can('project.write'),
    [`can start billing ${asMember}`]: member.canStart({ agent: 'billing' }),
    [`can run support ${asMember}`]: member.mayRun('support'),
    'can fire nightly --as support': support.canFire('nightly'),
    'can push own --delete --as support': support.canPush('own', { delete: true }),
    'can receive STRIPE_KEY --egress-enforced --as support': support.receivesSecret('STRIPE_KEY', {
      egressEnforced: true,
    }),
    'can open docs --access public --as support': support.canOpenApp('docs', { access: 'public' }),
  };
  for (const [line, answer] of Object.entries(answers)) {
    const { json, status } = remit(dir, [...line.split(' '), '--json']);
    assert.deepEqual([json, status], [answer, line.startsWith('can') && !answer.allowed ? 1 : 0], line);
  }
});

test('agents show has the access, the toolbox and the model', (t) => {
  const { json } = remit(folder(t, PROJECT), ['agents', 'show', 'support', '--models', '{"pin":"small"}', '--json']);
  assert.deepEqual(
    [json.name, json.secrets, json.model.model, json.summary.isDefault],
    ['support', ['STRIPE_KEY'], 'small', true],
  );
  assert.deepEqual(json.toolbox, openProject(PROJECT).agent('support').toolbox());
});

test('a broken manifest shows no grants, and says why', (t) => {
  const dir = folder(t, { ...FILES, 'kortix.yaml': BROKEN_MANIFEST });
  const { stdout } = remit(dir, ['agents', 'show', 'support']);
  assert.match(stdout, /^support.*: unknown\n[\s\S]*1 error/);
  assert.doesNotMatch(stdout, /Grants/);
  assert.equal(remit(dir, ['agents', 'ls', '--json']).json.valid, false);
});

test('an agent that an error hides is reported with that error', (t) => {
  const dir = folder(t, { ...FILES, 'kortix.yaml': MANIFEST.replace('version: 2', 'version: "2"') });
  assert.match(remit(dir, ['agents', 'show', 'support']).stderr, /No agent is named .* Run `remit validate`/);
});

test('a denial is read from standard input', (t) => {
  const input = '{"ok":false,"status":"denied","reason":"connector_not_assigned","connector":"crm","agent":"billing"}';
  const { json } = remit('.', ['explain-denial', '-C', folder(t, PROJECT), '--json'], { input });
  assert.match(json.fix.edits[0].text, /crm/);
});

test('a wrong question exits 2 with the reason', (t) => {
  const dir = folder(t, PROJECT);
  const reasons = {
    'explain suport bash ls': /No agent is named `suport`/,
    'agents show support --ceiling editor': /A ceiling is/,
    'can do project.read': /`--as`/,
    'can push main --role manager': /own, default, other/,
    'can run support --person {id}': /not JSON/,
    'explain-denial <html>': /cannot be read/,
  };
  for (const [line, reason] of Object.entries(reasons)) {
    const { status, stderr } = remit(dir, line.split(' '));
    assert.equal(status, 2, line);
    assert.match(stderr, reason);
  }
});

test("--kortix chooses between the declared version's answer and today's", (t) => {
  const connectors = 'connectors:\n  - { slug: crm, provider: mcp, url: "https://crm.example.com" }\n';
  const manifest = `kortix_version: 1\nagents:\n  - name: a\n${connectors}`;
  const dir = folder(t, {
    'kortix.yaml': manifest,
    '.kortix/opencode/agents/a.md': '---\npermission: { skill: deny }\n---\n',
  });
  const both = (line, field) =>
    ['declared', 'today'].map((kortix) => remit(dir, [...line.split(' '), '--kortix', kortix, '--json']).json[field]);
  assert.deepEqual(both('can do project.gitops.merge --as a', 'allowed'), [false, true]);
  assert.deepEqual(both('agents show a', 'connectors'), [[], 'all']);
  assert.deepEqual(both('explain a skill kortix-cli', 'action'), ['deny', 'allow']);
  assert.deepEqual(both('explain-connector a crm list --risk read', 'action'), ['deny', 'allow']);
  assert.equal(remit(dir, ['can', 'run', 'a', '--role', 'member', '--kortix', 'today']).status, 2);
});
