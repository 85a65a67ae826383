import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openProject, review } from 'agent-remit';
import { FILES, MANIFEST, SUPPORT } from './example.js';

test("a widening's example replays on both sides", () => {
  const [base, head] = [FILES, { ...FILES, 'agents/support.md': SUPPORT.replace('    "git push *": deny\n', '') }].map(
    (files) => openProject(files),
  );
  for (const harness of ['pi', 'opencode']) {
    const { wider, changes } = review(base, head, { harness });
    const { tool, input, before, after } = changes.find(({ agent }) => agent === 'support').example;
    const verdicts = [base, head].map((project) => project.agent('support', { harness }).decide(tool, input));
    assert.deepEqual([wider, before, after, ...verdicts], [true, 'deny', 'allow', 'deny', 'allow']);
    assert.equal(review(head, base, { harness }).wider, false);
  }
});

test('the actor is an agent of the base, or a person', () => {
  const merger = MANIFEST.replace('project.trigger.fire', 'project.gitops.merge, project.agent.write');
  const texts = [merger, merger.replace('billing: {}', 'billing: { secrets: all }')];
  const [base, head] = texts.map((text) => openProject({ ...FILES, 'kortix.yaml': text }));
  const codeFor = (actor) => review(base, head, { actor }).merge.code;
  assert.equal(review(base, head).merge, undefined);
  assert.equal(codeFor({ agent: 'support' }), 'agent_grant_escalation');
  assert.equal(codeFor({ agent: 'support', ceiling: 'member' }), 'agent_ceiling_insufficient');
  assert.equal(codeFor({ role: 'member' }), 'project_role_insufficient');
  assert.equal(codeFor({ role: 'member', permissions: ['project.gitops.merge', 'project.agent.write'] }), undefined);
  assert.throws(() => codeFor({ agent: 'nobody' }), { code: 'unknown-agent' });
  assert.throws(() => review(FILES, head), { code: 'invalid-argument', message: /`base` must be a project/ });
});

test("reach takes each agent's ceiling", () => {
  const project = openProject(FILES);
  const reached = (options) => project.reach(options).agents.flatMap(({ reaches }) => reaches);
  assert.deepEqual([reached(), reached({ ceilings: { support: [] } })], [['billing'], []]);
  assert.throws(() => reached({ ceilings: { suport: [] } }), { code: 'unknown-agent' });
});
