// One changed rule among 50, in a project of 20 agents.
import assert from 'node:assert/strict';
import { openProject, review } from 'agent-remit';
import { parse } from 'yaml';
import { agentFile, project, shellRules } from './inputs.js';
import { report } from './measure.js';

const rules = shellRules(50);
const base = project(20, rules);
const head = { ...base, 'agents/agent-7.md': agentFile(rules.with(25, [rules[25][0], 'allow'])) };

function fromText() {
  const sides = [openProject(base), openProject(head)];
  const result = review(...sides);
  for (const side of sides) side.dispose();
  return result;
}

function parseBoth() {
  for (const text of [...Object.values(base), ...Object.values(head)]) parse(text.split('---\n')[1] ?? text);
}

assert.ok(fromText().changes.some((change) => change.direction === 'wider' && change.example));
report('opening both projects and reviewing', { remit: fromText, 'yaml on both projects': parseBoth });
