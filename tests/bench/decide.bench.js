// One shell line against an agent's rules. No rival splits the line, or follows Kortix's rules beyond the pattern.
import assert from 'node:assert/strict';
import { setFlagsFromString } from 'node:v8';
import { preparsePolicySet, statefulIsAuthorized } from '@cedar-policy/cedar-wasm/nodejs';
import { openProject } from 'agent-remit';
import { newEnforcer, newModelFromString } from 'casbin';
import { project, shellRules } from './inputs.js';
import { report } from './measure.js';

// Node 20 can crash when it undoes the inlining of Cedar's call into WebAssembly.
setFlagsFromString('--no-turbo-inline-js-wasm-calls');

const LINES = [
  'git status',
  'git push origin main --force',
  'npm test -- --watch=false',
  'npm install left-pad',
  'ls -la src/components',
  'git diff HEAD~1 | head -50',
  'cargo build --release && cargo test',
  'rg "fn main" crates --glob "*.rs"',
];
const CASBIN_MODEL = `[request_definition]
r = line
[policy_definition]
p = pattern, eft
[policy_effect]
e = priority(p.eft) || deny
[matchers]
m = keyMatch(r.line, p.pattern)`;

const line = (n) => LINES[n % LINES.length];
const longestFirst = (rules) => rules.toSorted(([a], [b]) => b.length - a.length);

function regExpLoop(rules) {
  const source = (pattern) => (pattern === '*' ? '.*' : pattern.replace(/ \*$/, '( .*)?'));
  const compiled = longestFirst(rules).map(([pattern, action]) => [new RegExp(`^${source(pattern)}$`, 's'), action]);
  return (text) => {
    for (const [expression, action] of compiled) if (expression.test(text)) return action;
  };
}

function cedar(rules) {
  const policy = ([pattern, action]) =>
    `${action === 'deny' ? 'forbid' : 'permit'} (principal, action, resource) when { context.line like "${pattern}" };`;
  const id = `rules-${rules.length}`;
  assert.equal(preparsePolicySet(id, { staticPolicies: rules.map(policy).join('\n') }).type, 'success');
  const entity = { type: 'Thing', id: 'a' };
  const call = { principal: entity, action: { type: 'Action', id: 'bash' }, resource: entity, entities: [] };
  return (text) =>
    statefulIsAuthorized({ ...call, context: { line: text }, preparsedPolicySetId: id }).response.decision;
}

async function casbin(rules) {
  const enforcer = await newEnforcer(newModelFromString(CASBIN_MODEL));
  await enforcer.addPolicies(
    longestFirst(rules).map(([pattern, action]) => [pattern, action === 'deny' ? action : 'allow']),
  );
  return (text) => (enforcer.enforceSync(text) ? 'allow' : 'deny');
}

for (const count of [20, 200]) {
  const rules = shellRules(count);
  const open = openProject(project(1, rules));
  const [pi, openCode] = ['pi', 'opencode'].map((harness) => open.agent('agent-0', { harness }));
  const deciders = {
    pi: (text) => pi.decide('bash', text),
    OpenCode: (text) => openCode.decide('bash', text),
    'RegExp loop': regExpLoop(rules),
    cedar: cedar(rules),
    casbin: await casbin(rules),
  };
  for (const decide of Object.values(deciders)) {
    assert.deepEqual([decide('git status -s'), decide('git build all')], ['allow', 'deny']);
  }
  const works = Object.entries(deciders).map(([name, decide]) => [name, (n) => decide(line(n))]);
  const [onPi, onOpenCode, ...rivals] = works;
  for (const own of [onPi, onOpenCode]) report(`${count} rules, ${own[0]}`, Object.fromEntries([own, ...rivals]));
}
