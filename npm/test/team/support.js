import assert from 'node:assert/strict';
import { applyEdits, openProject } from 'agent-remit';
import { stringify } from 'yaml';

const yaml = (value) => stringify(value, { aliasDuplicateObjects: false });

export const CONNECTORS = [
  { slug: 'stripe', provider: 'mcp', url: 'https://stripe.example.com/mcp' },
  { slug: 'mail', provider: 'mcp', url: 'https://mail.example.com/mcp' },
];

/** In version 2 an agent may start subagents unless its rules say otherwise. */
const onlyItself = (permission = {}, mayDelegate = false) =>
  mayDelegate || typeof permission === 'string' ? permission : { task: 'deny', ...permission };

/** A project's files. In version 2, an agent's `permission` and `mode` go in its file. */
export function files(version, agents, rules, more = {}) {
  const made = {};
  const entries = Object.entries(agents).map(([name, entry]) => {
    if (version !== 2) return [name, { tools: 'all', ...entry }];
    const { permission, mode = 'primary', mayDelegate, ...grants } = entry;
    made[`agents/${name}.md`] =
      `---\n${yaml({ mode, permission: onlyItself(permission, mayDelegate) })}---\nYou are ${name}.\n`;
    return [name, grants];
  });
  const manifest = {
    kortix_version: version === 'current' ? undefined : version,
    default_agent: entries[0][0],
    env: { optional: ['PROD_KEY'] },
    connectors: CONNECTORS,
    agents: Object.fromEntries(entries),
    ...more,
  };
  return { 'kortix.yaml': yaml(manifest), ...made, ...(rules && { 'remit.yaml': yaml({ rules }) }) };
}

/** The result of one rule. Each of its fixes must make its agent keep the rule. */
export function prove(version, agents, rule, more, options) {
  const texts = files(version, agents, { r: rule }, more);
  const [result] = openProject(texts).check(options).rules;
  for (const { agent, fix } of result.violations.filter(({ fix }) => fix)) {
    const [mended] = openProject(applyEdits(texts, fix.edits)).check(options).rules;
    assert.ok(!mended.violations.some((other) => other.agent === agent), fix.title);
  }
  return { ...result, texts };
}

export const textAt = (texts, { file, range }) => texts[file].slice(range.start.offset, range.end.offset);
