// How the time of `fixAll` grows with the number of findings.
import { openProject } from 'agent-remit';
import { race } from './measure.js';

const [FEW, MANY] = [100, 1000];
const lines = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join('');
const agents = (count, keys) => `agents:\n${lines(count, (n) => `  agent-${n}:\n${keys(n)}`)}`;

const PROJECTS = {
  'old keys': (count) => ({ 'kortix.yaml': agents(count, () => '    kortix_cli: [project.cr.open]\n') }),
  'undeclared secrets': (count) => ({
    'kortix.yaml': agents(count, (n) => `    tools: all\n    secrets: [KEY_${String(n).repeat(5)}]\n`),
  }),
  'one long list': (count) => ({
    'kortix.yaml': agents(1, () => `    kortix_permissions:\n${lines(count, () => '      - project.delete\n')}`),
  }),
  'fields to move': (count) => ({
    'kortix.yaml': `kortix_version: 2\ndefault_agent: agent-0\n${agents(count, () => '    steps: 5\n    hidden: true\n')}`,
    ...Object.fromEntries(Array.from({ length: count }, (_, n) => [`agents/agent-${n}.md`, 'You help.\n'])),
  }),
};

for (const [name, filesOf] of Object.entries(PROJECTS)) {
  const [small, large] = [FEW, MANY].map((count) => openProject(filesOf(count)));
  const [, { ratio }] = race({ small: () => small.fixAll(), large: () => large.fixAll() });
  console.log(`  ${name}: ${small.fixAll().count} to ${large.fixAll().count} fixes, ${ratio.toFixed(1)}× the time`);
}
