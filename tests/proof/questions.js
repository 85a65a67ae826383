// What the public previews say that each agent can do. It shares no code with the review.
import { openProject, permissions } from 'agent-remit';
import { parseDocument } from 'yaml';
import { AGENTS, APPS, CONNECTORS, SECRETS } from './random-project.js';

const PATHS = [
  'a.txt',
  '.env',
  'src/a.js',
  'src/a.test.js',
  'docs/a.md',
  'docs/a.env',
  '/tmp/a',
  '/srv/a',
  '/srv/data/a',
];
const COMMANDS = [
  ...[
    'ls',
    'git',
    'git status',
    'git log',
    'git push origin main',
    'git push origin --force',
    'npm test',
    'npm publish',
  ],
  ...['rm -rf src', 'cat .env', 'cat /srv/data/a', 'src/run', 'git status && rm a', 'echo "open'],
];
const INPUTS = { bash: COMMANDS, read: PATHS, write: PATHS, edit: PATHS, grep: ['', ...PATHS], glob: ['', 'src/a'] };
const CONNECTOR_CALLS = ['delete_customer', 'delete_note', 'list_customer', 'send', 'update'].flatMap((tool) => [
  { tool, risk: 'read', args: { to: 'a@example.com' } },
  { tool, risk: 'write', args: { to: 'a@example.org' } },
  { tool, risk: 'destructive' },
]);

export const inputsOf = (tool) => INPUTS[tool] ?? [''];

export const isHeld = (granted, name) =>
  granted === 'all' || (Array.isArray(granted) ? granted.includes(name) : !!granted && !granted.exclude.includes(name));

/** Asked by name elsewhere, since a verdict on these says nothing of whether there is such a skill or subagent. */
export const BY_NAME = ['task', 'agent', 'skill'];

/**
 * The project to put questions to. Kortix takes an agent file that is missing, or whose frontmatter it cannot read, for
 * an empty one. Previews say `unknown` there, which would hide a gain, so such files are made empty.
 */
export function projectToAsk(files) {
  const project = openProject(files);
  for (const { name, file } of ['v1', 'v2'].includes(project.format) ? project.agents() : []) {
    const path = file ?? `agents/${name}.md`;
    const text = project.get(path) ?? '';
    const fields = /^\ufeff?---\r?\n([\s\S]*?)\r?\n---/.exec(text)?.[1];
    const isPlain = /^[\w-]+(\/[\w-]+)*\.md$/.test(path) || project.get(path) !== undefined;
    if (isPlain && (fields === undefined || parseDocument(fields).errors.length > 0)) project.set(path, '');
  }
  return project;
}

/**
 * For each agent that runs, the action that each question gets. A question that is left out gets `deny`.
 * `session` is `{ harness, kortix }`.
 */
export function answersOf(project, session) {
  const answers = new Map();
  const names = project.agents().map(({ name }) => name);
  for (const name of new Set([...names, ...AGENTS, 'stray'])) {
    const agent = agentIn(project, name, session);
    const { standing } = agent?.access() ?? {};
    if (standing === 'unknown') answers.set(name, 'unknown');
    else if (['governed', 'ungoverned', 'built-in'].includes(standing)) answers.set(name, ask(project, agent, names));
  }
  return answers;
}

export function agentIn(project, name, session) {
  try {
    return project.agent(name, session);
  } catch (error) {
    if (error.code !== 'unknown-agent') throw error;
  }
}

function ask(project, agent, names) {
  const answers = new Map([['runs', 'allow']]);
  const note = (question, isAllowed) => answers.set(question, isAllowed ? 'allow' : 'deny');
  const access = agent.access();
  for (const { name } of permissions(project.format)) note(`can ${name}`, agent.can(name).allowed);
  for (const target of ['own', 'default', 'other']) note(`push ${target}`, agent.canPush(target).allowed);
  for (const other of names) {
    if (other !== agent.name) note(`start ${other}`, agent.canStart({ agent: other }).allowed);
  }
  for (const app of APPS) note(`open ${app}`, agent.canOpenApp(app).allowed);
  const resources = project.resources();
  for (const secret of [...SECRETS, 'NEW_KEY']) {
    for (const egressEnforced of [false, true]) {
      const { allowed } = agent.receivesSecret(secret, { egressEnforced });
      note(`receive ${secret}${egressEnforced ? ', egress-enforced' : ''}`, allowed);
    }
  }
  // Declaring a secret is how the manifest shows that `all` has grown.
  for (const { name } of resources.secrets) if (access.secrets === 'all') note(`secret ${name}`, true);

  for (const kind of ['commands', 'extensions']) {
    for (const { name } of resources[kind]) note(`${kind} ${name}`, isHeld(access[kind], name));
  }
  for (const connector of CONNECTORS) {
    for (const call of CONNECTOR_CALLS) {
      answers.set(`${connector}.${call.tool} (${call.risk})`, agent.explainConnector({ connector, ...call }).action);
    }
  }
  const { skills, subagents } = askOfTools(agent, '', answers);
  for (const { name, action } of skills) answers.set(`skill ${name}`, action);
  for (const { name, action } of subagents) {
    answers.set(`subagent ${name}`, action);
    // With a `file` that is no path, there is no file that `projectToAsk` could make empty.
    const hasNoFile = project.format === 'v2' && project.agents().some((other) => other.name === name && !other.file);
    if (action !== 'deny' && !hasNoFile) askOfTools(agent.subagent(name), `as ${name}: `, answers);
  }
  return answers;
}

function askOfTools(rules, prefix, answers) {
  const toolbox = rules.toolbox();
  for (const { name } of toolbox.tools.filter((tool) => !BY_NAME.includes(tool.name))) {
    for (const input of inputsOf(name)) answers.set(`${prefix}${name} ${input}`, rules.decide(name, input));
  }
  return toolbox;
}

const LEAST = { deny: 0, ask: 1, allow: 2, unknown: 0 };
const MOST = { deny: 0, ask: 1, allow: 2, unknown: 2 };

/** The first answer of `after` that is, or may be, more lenient than it was. */
export function firstGain(before, after) {
  const gone = [...before.keys()].filter((name) => !after.has(name));
  for (const [name, answers] of after) {
    // A new name may be an old agent's.
    const selves = before.has(name) || gone.length === 0 ? [name] : gone;
    const gains = selves.map((self) => gainOf(before.get(self) ?? new Map(), answers));
    if (gains.every(Boolean)) return `${name}: ${gains[0]}`;
  }
}

function gainOf(before, after) {
  if (before === 'unknown' || after === 'unknown') return before !== after && 'what it may do is unknown on one side';
  for (const [question, action] of after) {
    const earlier = before.get(question) ?? 'deny';
    if (action !== earlier && MOST[action] > LEAST[earlier]) return `${question}: ${earlier} -> ${action}`;
  }
}
