import assert from 'node:assert/strict';
import { test } from 'node:test';
import { applyEdits, openProject, review } from 'agent-remit';
import { OPEN_PROJECT, SECRET, SESSION } from './coding-session.js';
import { DEBUGGING } from './debugging-session.js';

const bash = (input) => ({ tool: 'bash', input });
const risks = (project) => project.validate().diagnostics.filter(({ severity }) => severity === 'risk');

function tightened(files, calls, { harness, otherwise } = {}) {
  const before = openProject(files);
  const { edits, notes } = before.agent('dev', { harness }).tighten(calls, { otherwise });
  const after = openProject(applyEdits(files, edits));
  return { before, after, edits, notes, agent: after.agent('dev', { harness }) };
}

test('a session of 300 calls gives 22 rules for commands and 4 for files, and keeps its secret', () => {
  const { after, agent, edits, notes } = tightened(OPEN_PROJECT, SESSION);
  assert.equal(SESSION.length, 300);
  const allows = after.get('agents/dev.md').match(/: allow$/gm).length;
  assert.equal(allows, 22 + 4);
  assert.deepEqual(
    agent.replay(SESSION).filter(({ action }) => action !== 'allow'),
    [{ call: bash(`./scripts/smoke.sh ${SECRET}`), action: 'ask', secret: true }],
  );
  assert.ok(!JSON.stringify({ edits, notes }).includes(SECRET));
  assert.match(notes[0], /1 call with what looks like a secret/);
  assert.deepEqual(risks(after), []);
  for (const [tool, input, action] of [
    ['bash', 'git log -p', 'allow'],
    ['bash', 'git push --force', 'ask'],
    ['bash', 'rm -rf src', 'ask'],
    ['bash', 'npx anything', 'ask'],
    ['edit', 'kortix.yaml', 'ask'],
    ['scrape_webpage', '', 'deny'],
    ['memory', 'a', 'deny'],
    ['skill', 'changelog', 'allow'],
    ['skill', 'deploy', 'deny'],
  ]) {
    assert.equal(agent.decide(tool, input), action, `${tool} ${input}`);
  }
  assert.deepEqual(agent.tighten(SESSION).edits, []);
});

test('300 calls of debugging give at most 25 allows, under which all of them run', () => {
  const { after, agent } = tightened(OPEN_PROJECT, DEBUGGING);
  assert.equal(DEBUGGING.length, 300);
  assert.ok(after.get('agents/dev.md').match(/: allow$/gm).length <= 25);
  assert.ok(agent.replay(DEBUGGING).every(({ action }) => action === 'allow'));
  assert.deepEqual([risks(after), agent.decide('bash', 'pip install other')], [[], 'ask']);
});

test('a `*` in a call never becomes a wildcard, and a line that no rule fits is named', () => {
  const calls = ['rm -rf build/*', 'rm -rf *', "echo it's"].map(bash);
  const { agent, notes } = tightened(OPEN_PROJECT, calls, { otherwise: 'deny' });
  const actions = ['rm -rf build/*', 'rm -rf build/../src', 'rm -rf /'].map((line) => agent.decide('bash', line));
  assert.deepEqual(actions, ['allow', 'deny', 'deny']);
  assert.match(notes[0], /2 calls with a line that cannot be split/);
});

test('an agent that starts subagents is tightened too, and braces become a block', () => {
  for (const permission of ['allow', '{}', '\n  bash: {"*": allow}']) {
    const files = { ...OPEN_PROJECT, 'agents/dev.md': `---\npermission: ${permission}\n---\n` };
    const { after, agent } = tightened(files, [bash('ls'), { tool: 'task', input: 'general' }]);
    assert.match(after.get('agents/dev.md'), /^ {2}bash:\n {4}"\*": ask\n {4}"ls \*": allow$/m);
    assert.deepEqual([agent.decide('task', 'general'), agent.decide('web_search')], ['allow', 'deny']);
  }
});

test('no calls change nothing, and bad arguments are refused', () => {
  const agent = openProject(OPEN_PROJECT).agent('dev');
  assert.deepEqual(agent.tighten([]).edits, []);
  assert.throws(() => agent.tighten([], { otherwise: 'allow' }), { code: 'invalid-argument' });
  assert.throws(() => agent.replay([{ input: 'ls' }]), { code: 'invalid-argument' });
});

const RULES = [
  [
    'bash: allow',
    'bash: {"*": allow, "rm *": deny, "*.env*": ask}',
    'bash: {"*": ask, "git *": allow, "ls -l": allow}',
  ],
  ['edit: deny', 'edit: {"*": allow, "*.lock": deny}', 'edit: allow', 'write: ask'],
  ['read: {"*": allow, "*.env": deny}', 'read: allow'],
  ['"*": allow', '"*": ask', 'webfetch: ask', 'external_directory: deny'],
];
const CALLS = [
  ...['git log -3', 'git diff > a.patch', 'ls -l', 'cat a.txt | sort', 'rm -rf out/*', 'npm test 2>&1'].map(bash),
  ...['find . -name "*.ts"', 'CI=1 make', 'cd web && git push', 'cat /etc/hosts', 'echo "a: #b" \\', 'cp a b'].map(
    bash,
  ),
  ...['src/a.ts', '.env', '/tmp/out/a', 'yarn.lock'].flatMap((input) =>
    ['read', 'edit', 'write'].map((tool) => ({ tool, input })),
  ),
  ...['web_search', 'grep', 'memory', 'show', 'question'].map((tool) => ({ tool })),
  { tool: 'skill', input: 'changelog' },
  { tool: 'task', input: 'general' },
];

test('on random rules and calls, what ran still runs, nothing is wider, and no risk is new', () => {
  let seed = 18;
  const below = (limit) => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  const pick = (choices) => choices[below(choices.length)];
  const ROUNDS = 120;
  let changed = 0;
  for (let round = 0; round < ROUNDS; round += 1) {
    const permission = `permission: {${RULES.flatMap((choices) => (below(2) ? pick(choices) : [])).join(', ')}}`;
    const grants = pick(['skills: all', 'skills: [changelog, deploy]', 'tools: [bash, read, edit]', 'secrets: none']);
    const version = pick(['kortix_version: 2\n', 'kortix_version: 3\n', '']);
    const isInFile = version.includes('2');
    const files = {
      ...OPEN_PROJECT,
      'kortix.yaml': `${version}default_agent: dev\nagents:\n  dev:\n    ${isInFile ? grants : permission}\n`,
      'agents/dev.md': `${isInFile ? `---\n${permission}\n---\n` : ''}Write code.\n`,
      ...(isInFile && !below(3) && { 'harnesses/opencode/opencode.jsonc': '{"permission":{"bash":{"cp *":"deny"}}}' }),
    };
    const calls = CALLS.filter(() => !below(3));
    const options = { harness: pick(['pi', 'opencode']), otherwise: pick(['ask', 'deny']) };
    const { before, after, agent, edits } = tightened(files, calls, options);
    const context = JSON.stringify({ files, calls, options, after: after.files() });
    for (const { call, action } of before.agent('dev', { harness: options.harness }).replay(calls)) {
      if (action === 'allow') assert.equal(agent.decide(call.tool, call.input), 'allow', context);
    }
    assert.equal(review(before, after).wider, false, context);
    const known = risks(before).map(({ code }) => code);
    const added = risks(after).filter(({ code }) => !known.includes(code));
    assert.deepEqual(added, [], context);
    if (edits.length > 0 && agent.decide('bash', 'unseen-program') !== 'allow') changed += 1;
  }
  assert.ok(changed > ROUNDS * 0.8, `only ${changed} were tightened`);
});
