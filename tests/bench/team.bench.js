// 20 team rules over 100 agents, against one validation of the same project without them.

import assert from 'node:assert/strict';
import { openProject } from 'agent-remit';
import { stringify } from 'yaml';
import { agentFile, project, shellRules } from './inputs.js';
import { duration, race } from './measure.js';

const commands = [
  'git push *--force*',
  'npm publish*',
  'cargo publish*',
  'docker push *',
  'kubectl delete *',
  'rm -rf *',
];
const rules = [
  ...[...commands, 'terraform destroy*', 'gh release *'].map((input) => ({ tool: 'bash', input, at_most: 'ask' })),
  ...['git push --force *', 'npm deploy *'].map((input) => ({ tool: 'bash', input, at_most: 'ask' })),
  { tool: 'bash', input: 'git status', at_least: 'allow' },
  { tool: 'edit', input: '.github/*', at_most: 'ask' },
  { tool: 'edit', at_most: 'ask' },
  { connector: 'crm-0', tool: 'delete_*' },
  { connector: 'crm-1', except: [4, 5, 6, 7].map((n) => `agent-${n}`) },
  { permission: 'project.gitops.merge' },
  { permission: ['project.agent.write', 'project.members.manage'] },
  { permission: 'project.session.read', at_least: 'allow' },
  { secret: 'PROD_KEY' },
  { app: 'reports' },
];
const team = stringify({ rules: Object.fromEntries(rules.entries()) });

// With nothing to stop them, the agents start OpenCode's built-in subagents, which break each rule on calls.
const plain = agentFile(shellRules(20).filter(([pattern]) => !/push|deploy/.test(pattern)));
for (const [title, file, holds] of [
  ['every rule holds', plain.replace('permission:\n', 'permission:\n  task: deny\n'), true],
  ['every agent breaks 12 of them', plain, false],
]) {
  const files = Object.fromEntries(
    Object.entries(project(100)).map(([path, text]) => [path, path.endsWith('.md') ? file : text]),
  );
  const cold = (more, ask) => () => {
    const opened = openProject({ ...files, ...more });
    const answer = ask(opened);
    opened.dispose();
    return answer;
  };
  const check = cold({ 'remit.yaml': team }, (opened) => opened.check());
  assert.deepEqual(
    [check().rules.length, check().rules.filter(({ status }) => status !== 'holds').length],
    [20, holds ? 0 : 12],
  );
  const live = openProject({ ...files, 'remit.yaml': team });
  const keystroke = (n) => {
    live.set('agents/agent-50.md', file + n);
    live.check();
  };
  const [validate, ...others] = race({
    validate: cold({}, (opened) => opened.validate()),
    check,
    'a keystroke and check': keystroke,
  });
  const against = others.map(({ name, ms, ratio }) => `${name} ${duration(ms)} (${Number(ratio.toPrecision(2))}×)`);
  console.log(`  ${title}: validate ${duration(validate.ms)}; ${against.join('; ')}`);
}
