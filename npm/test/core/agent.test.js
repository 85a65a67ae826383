import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openProject, personalAccess } from 'agent-remit';
import { BROKEN_MANIFEST, FILES, MANIFEST, SUPPORT } from './example.js';

test('decide and explain agree, on short, long and non-ASCII input', () => {
  const agent = openProject(FILES).agent('support');
  const expected = {
    'git status': 'allow',
    'git push': 'deny',
    ls: 'ask',
    '': 'ask',
    // The low byte of each of these code units spells `git`.
    '\u0167\u0169\u0174 status': 'ask',
    'git commit -m "é😀"; git push': 'deny',
    [`${'git log;'.padEnd(1012)}git push`]: 'deny',
    [`${'git log;'.padEnd(1013)}git push`]: 'deny',
    [`${'git log;'.padEnd(2 ** 20 - 8)}git push`]: 'deny',
    ['git log'.padEnd(2 ** 20 + 1)]: 'unknown',
    ['git log'.padEnd(2 ** 25)]: 'unknown',
  };
  for (const [line, action] of Object.entries(expected)) {
    assert.deepEqual(
      [agent.decide('bash', line), agent.explain('bash', line).action],
      [action, action],
      line.slice(0, 40),
    );
  }
});

test('explain points at the rule that won', () => {
  const [check] = openProject(FILES).agent('support').explain('bash', 'git log && git push').checks;
  const { file, range } = check.rule.location;
  assert.deepEqual([check.subject, file], ['git push', 'agents/support.md']);
  assert.match(SUPPORT.slice(range.start.offset, range.end.offset), /^"git push \*"/);
  assert.deepEqual(
    check.outranked.map(({ pattern }) => pattern),
    ['git *', '*'],
  );
});

test("an agent answers for the project's present text", () => {
  const project = openProject(FILES);
  const agent = project.agent('support');
  const answers = () => [agent.decide('bash', 'git push'), agent.access().standing];
  assert.deepEqual(answers(), ['deny', 'governed']);
  project.set('agents/support.md', SUPPORT.replace('deny', 'ask'));
  assert.deepEqual(answers(), ['ask', 'governed']);
  project.set('agents/support.md', null);
  assert.deepEqual(answers(), ['unknown', 'governed']);
  project.set('agents/support.md', SUPPORT);
  project.set('kortix.yaml', BROKEN_MANIFEST);
  assert.deepEqual(answers(), ['unknown', 'unknown']);
  assert.equal(project.agent('anyone').decide('bash', 'ls'), 'unknown');
  project.set('kortix.yaml', MANIFEST.replaceAll('support', 'helpdesk'));
  assert.deepEqual(answers(), ['unknown', 'undeclared']);
  assert.throws(() => project.agent('support'), { code: 'unknown-agent', message: /helpdesk/ });
});

test('an agent keeps its own rules among thousands of others, and as memory grows', () => {
  const project = openProject(FILES);
  const support = project.agent('support');
  for (let round = 0; round < 2500; round += 1) {
    assert.equal(project.agent('billing').decide('bash', 'git push'), 'allow');
    if (round % 500 === 0) openProject({ 'data.txt': 'x'.repeat(2 ** 21) });
    assert.equal(support.decide('bash', 'git push'), 'deny');
  }
});

test('the harness, the call options and the parent reach the rules', () => {
  const project = openProject(FILES);
  const [pi, opencode] = ['pi', 'opencode'].map((harness) => project.agent('support', { harness }));
  assert.deepEqual([pi.decide('read', '.env'), opencode.decide('read', '.env')], ['allow', 'ask']);
  assert.deepEqual([pi.toolbox().harness, opencode.toolbox().harness], ['pi', 'opencode']);
  assert.equal(opencode.decide('grep', 'TODO', { directory: '/srv' }), 'ask');
  assert.deepEqual([pi.decide('question'), pi.decide('question', '', { fromScript: true })], ['allow', 'deny']);
  assert.deepEqual(
    [pi, opencode].map((parent) => parent.subagent('billing').decide('bash', 'git push')),
    ['deny', 'allow'],
  );
});

test('the ceiling bounds the grant', () => {
  const project = openProject(FILES);
  const under = (ceiling) => project.agent('support', { ceiling });
  assert.deepEqual(under(['project.trigger.fire']).access().effective, ['project.read', 'project.trigger.fire']);
  assert.deepEqual(under([]).access().effective, ['project.read']);
  assert.equal(under().can('project.write').allowed, true);
  assert.equal(under('member').can('project.write').code, 'agent_ceiling_insufficient');
  assert.equal(under('unknown').access().certain, false);
  assert.throws(() => under('editor'), { name: 'RemitError' });
  assert.throws(() => under().can('project.sesion.read'), { name: 'RemitError' });
});

test('assignments decide who may run an agent', () => {
  const project = openProject(FILES);
  const account = { assignments: [{ agent: 'support', group: 'helpdesk' }] };
  const member = { id: 'm', role: 'member', groups: ['helpdesk'] };
  assert.equal(project.person(member, account).mayRun('support').allowed, true);
  assert.equal(project.person({ role: 'manager' }, account).mayRun('support').allowed, false);
  assert.deepEqual(project.person(member, account).canStart({ agent: 'billing' }).accessibleAgents, ['support']);
  assert.equal(project.person(member).can('project.write').code, 'project_role_insufficient');
  const startsBilling = (person) => project.agent('support', { person }).canStart({ agent: 'billing' }).allowed;
  assert.deepEqual([startsBilling({ role: 'owner' }), startsBilling(undefined)], [true, false]);
  assert.deepEqual(
    [project.chooseAgent().agent, project.chooseAgent({ createdWith: 'billing' }).agent],
    ['support', 'billing'],
  );
});

test("a prompt from someone else ends a session's personal access", () => {
  const reaches = (session) => personalAccess({ person: 'owner', ...session }, 'owner').allowed;
  assert.deepEqual(
    [reaches({}), reaches({ promptedBy: ['member'] }), reaches({ origin: 'trigger' })],
    [true, false, false],
  );
});
