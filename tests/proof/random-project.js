// Valid projects of every format, drawn from few enough names that any two have much in common.
import { filesOf } from './documents.js';
import { seeded } from './random.js';

export const FORMATS = ['v1-toml', 'v1', 'v2', 'v3', 'current'];

export const AGENTS = ['lead', 'clerk', 'scout'];
export const SECRETS = ['CRM_KEY', 'MAIL_KEY', 'HOOK_KEY'];
export const CONNECTORS = ['crm', 'mail'];
export const APPS = ['wiki', 'shop'];
export const SKILLS = ['triage', 'refunds'];
const PERMISSIONS = [
  ...['session.start', 'session.read', 'trigger.fire', 'trigger.create', 'file.read', 'file.write', 'app.read'],
  ...['gitops.read', 'gitops.push', 'gitops.merge', 'gitops.ref.any', 'secret.read', 'agent.write', 'connector.write'],
].map((name) => `project.${name}`);
const TOOLS = ['bash', 'read', 'write', 'edit', 'grep', 'task', 'skill', 'webfetch', 'question', 'web_search', 'show'];
const ACTIONS = ['allow', 'ask', 'deny'];
const PATHS = ['*', '*.env', 'src/*', 'src/*.test.js', 'docs/*', '*.md', '../*'];
const PATTERNS = {
  bash: [
    '*',
    'git *',
    'git push *',
    'git push*--force*',
    'git status',
    'npm *',
    'npm test *',
    'rm *',
    'cat *',
    '*.env',
  ],
  read: PATHS,
  edit: PATHS,
  write: PATHS,
  grep: PATHS,
  external_directory: ['*', '/tmp/*', '/srv/*', '/srv/data/*'],
  '*': ['*', 'git *', 'src/*'],
};
const NAMED_PATTERNS = { task: ['*', ...AGENTS, 'general'], skill: ['*', ...SKILLS, 'kortix-*'] };
const BARE_KEYS = ['webfetch', 'websearch', 'question', 'web_search', 'show', 'lookup', 'memory', 'pty_*', 'codemode'];

/** The files of the project that a seed gives. */
export function randomProject(seed, format = FORMATS[seed % FORMATS.length]) {
  return filesOf(randomDocuments(seeded(seed), format));
}

/** A project as data: see documents.js. */
export function randomDocuments(random, format) {
  const { chance, maybe, pick, some } = random;
  const version = format === 'current' ? undefined : Number(format[1]);
  const plan = {
    random,
    version,
    isInline: !(version < 3),
    agents: ['lead', ...some(AGENTS.slice(1))],
    secrets: some(SECRETS, 3, 1),
    connectors: some(CONNECTORS),
    skills: some(SKILLS),
    runsCode: chance(0.3),
    documents: {
      'README.md': `# Project ${random.below(9)}\n`,
      'src/app.js': `export const limit = ${random.below(9)};\n`,
    },
  };
  const { documents } = plan;
  for (const name of plan.skills) {
    documents[`skills/${name}/SKILL.md`] = { data: { name, description: `How to do ${name}` }, body: 'Take care.\n' };
  }
  if (chance(0.3)) documents['AGENTS.md'] = pick(['Be brief.\n', 'Be kind.\n']);
  if (chance(0.15)) documents['remit.yaml'] = { data: { inert: some(['src/**', '*.txt', 'tools/**'], 2, 1) } };
  const manifest = {
    ...(version && { kortix_version: version }),
    ...maybe(0.3, { project: { name: pick(['Desk', 'Shop']) } }),
    env: { required: plan.secrets.slice(0, 1), optional: plan.secrets.slice(1) },
    ...(plan.connectors.length > 0 && { connectors: plan.connectors.map((slug) => connector(plan, slug)) }),
    ...maybe(0.3, { policy: { default_mode: pick(['risk', 'allow_all']) } }),
    ...maybe(0.3, { policies: policies(random, ['*', 'crm.*', 'crm.delete_*', 'mail.send', '*.list_*']) }),
    ...maybe(0.4, { triggers: some(['nightly', 'hook'], 2, 1).map((slug) => trigger(plan, slug)) }),
    ...(version !== 1 && maybe(0.3, { apps: { wiki: { type: 'static', path: 'src' } } })),
    ...(plan.runsCode && code(plan)),
  };
  Object.assign(manifest, plan.isInline ? inlineAgents(plan, manifest) : agentsWithFiles(plan, manifest));
  if (version !== 1 && chance(0.3)) moveToImports(plan, manifest);
  documents[format === 'v1-toml' ? 'kortix.toml' : 'kortix.yaml'] = { data: manifest };
  return documents;
}

function grant({ pick, some }, names) {
  return pick(['all', 'none', some(names, 4), some(names, 4, 1), some(names, 2, 1)]);
}

function permission({ random, isInline }) {
  const { chance, pick, some } = random;
  if (chance(0.15)) return pick(ACTIONS);
  const patterns = isInline ? PATTERNS : { ...PATTERNS, ...NAMED_PATTERNS };
  const rule = (key) => {
    if (!patterns[key] || chance(key === '*' ? 0.9 : 0.3)) return pick(ACTIONS);
    return Object.fromEntries(some(patterns[key], 4, 1).map((pattern) => [pattern, pick(ACTIONS)]));
  };
  const keys = [...(chance(0.6) ? ['bash'] : []), ...some(Object.keys(patterns), 3), ...some(BARE_KEYS, 1)];
  return Object.fromEntries(keys.map((key) => [key, rule(key)]));
}

function behaviour(plan, name) {
  const { maybe, pick } = plan.random;
  return {
    description: `The ${name}`,
    ...maybe(0.5, { mode: pick(name === 'lead' ? ['primary', 'all'] : ['primary', 'all', 'subagent', 'subagent']) }),
    ...maybe(0.2, { model: pick(['acme/small', 'acme/large']) }),
    ...maybe(0.8, { permission: permission(plan) }),
  };
}

/** What an agent's entry can hold in every format after the first. */
function grants(plan, name, manifest) {
  const { random, version } = plan;
  const { maybe, pick, some } = random;
  const tools = [...TOOLS, ...(manifest.tools?.lookup ? ['lookup'] : [])];
  const withSets = (manifest.connectors ?? []).filter(({ policy_sets }) => policy_sets);
  return {
    ...(name !== 'lead' && maybe(0.15, { enabled: pick([true, false]) })),
    ...maybe(0.7, { kortix_permissions: grant(random, PERMISSIONS) }),
    ...maybe(0.6, { connectors: grant(random, plan.connectors) }),
    ...maybe(0.6, { secrets: grant(random, plan.secrets) }),
    ...maybe(0.3, { apps: grant(random, APPS) }),
    ...maybe(0.5, { skills: grant(random, plan.isInline ? [...plan.skills, 'kortix-cli'] : plan.skills) }),
    ...maybe(0.4, { tools: pick([grant(random, tools), some(tools, 6, 2), { exclude: some(tools, 3, 1) }]) }),
    ...(version && maybe(0.3, { workspace: { project_repository: pick([true, false]) } })),
    ...(withSets.length > 0 && maybe(0.5, { policy_sets: { [pick(withSets).slug]: 'careful' } })),
  };
}

/** Versions 1 and 2, where behaviour is in agent files and each harness has a folder. */
function agentsWithFiles(plan, manifest) {
  const { random, version, documents } = plan;
  const { chance, maybe, pick } = random;
  const harness = version === 1 || chance(0.2) ? '.kortix/opencode' : 'harnesses/opencode';
  const agentFile = (name) => ({ data: behaviour(plan, name), body: `You are the ${name}.\n` });
  if (chance(0.6)) documents[`${harness}/opencode.jsonc`] = { data: { permission: permission(plan) } };
  if (chance(0.2)) documents[`${harness}/commands/report.md`] = { data: { agent: 'lead' }, body: 'Report.\n' };
  if (chance(0.15)) documents[`${harness}/agents/stray.md`] = agentFile('stray');
  if (chance(0.15)) documents['harnesses/pi/settings.json'] = { data: { theme: pick(['dark', 'light']) } };
  if (plan.runsCode)
    documents[pick([`${harness}/plugins/guard.ts`, 'harnesses/pi/extensions/guard.ts'])] = 'export {};\n';
  const entries = plan.agents.map((name) => {
    const file = version === 2 && chance(0.15) ? `team/${name}.md` : undefined;
    documents[file ?? (version === 1 ? `${harness}/agents/${name}.md` : `agents/${name}.md`)] = agentFile(name);
    const entry = grants(plan, name, manifest);
    if (version === 2) {
      const codemode = maybe(0.15, { harnesses: { pi: { codemode: pick(['on', 'off', 'only']) } } });
      return [name, { ...(file && { file }), ...entry, ...codemode }];
    }
    const { kortix_permissions, connectors, secrets: env, apps } = entry;
    const kept = Object.entries({ name, kortix_permissions, connectors, env, apps });
    return Object.fromEntries(kept.filter(([, value]) => value !== undefined));
  });
  if (version === 1) return maybe(0.9, { agents: entries });
  return {
    default_agent: 'lead',
    ...maybe(0.15, { runtime: pick(['pi', 'opencode']) }),
    agents: Object.fromEntries(entries),
  };
}

/** Version 3 and the current format, where the manifest holds everything. */
function inlineAgents(plan, manifest) {
  const { random, documents } = plan;
  const { chance, maybe, pick } = random;
  const commands = chance(0.4) ? { report: pick([{ prompt: 'Report.' }, { prompt_file: 'prompts/report.md' }]) } : {};
  if (commands.report?.prompt_file) documents['prompts/report.md'] = 'Report.\n';
  const agents = Object.fromEntries(
    plan.agents.map((name) => {
      const prompt = chance(0.5) ? { prompt: `You are the ${name}.` } : { prompt_file: `agents/${name}.md` };
      if (prompt.prompt_file) documents[prompt.prompt_file] = `You are the ${name}.\n`;
      const entry = {
        ...behaviour(plan, name),
        ...prompt,
        ...grants(plan, name, manifest),
        ...maybe(0.4, { commands: grant(random, Object.keys(commands)) }),
        ...maybe(0.4, { extensions: grant(random, Object.keys(manifest.extensions ?? {})) }),
        ...maybe(0.2, { codemode: pick(['on', 'off', 'only']) }),
      };
      return [name, entry];
    }),
  );
  const startable = plan.agents.filter((name) => agents[name].enabled !== false && agents[name].mode !== 'primary');
  for (const name of plan.agents) {
    if (chance(0.5))
      agents[name].subagents = grant(
        random,
        startable.filter((other) => other !== name),
      );
  }
  if (!plan.version && plan.runsCode && chance(0.5)) {
    agents.job = { run: 'node src/app.js', ...maybe(0.5, { secrets: grant(random, plan.secrets) }) };
  }
  return {
    default_agent: 'lead',
    ...maybe(0.1, { builtin_agents: { my_kortix: pick([true, false]) } }),
    skills: Object.fromEntries(plan.skills.map((name) => [name, `skills/${name}`])),
    ...(commands.report && { commands }),
    agents,
  };
}

function code({ random, version, isInline, documents }) {
  documents['tools/hosts.txt'] = `host-${random.below(9)}.example.com\n`;
  if (version === 1 || random.chance(0.2)) {
    documents.Dockerfile = 'FROM debian:13\n';
    return { sandbox: { templates: [{ slug: 'tools', dockerfile: 'Dockerfile', cpu: random.pick([1, 2]) }] } };
  }
  documents['tools/lookup.ts'] = "import hosts from './hosts.txt';\n";
  if (isInline) documents['extensions/guard.ts'] = 'export {};\n';
  return {
    tools: { lookup: 'tools/lookup.ts', ...(!isInline && random.maybe(0.7, { show: 'kortix:show' })) },
    ...(isInline && random.maybe(0.6, { extensions: { guard: { pi: 'extensions/guard.ts' } } })),
  };
}

function policies({ maybe, pick, some }, matches) {
  return some(matches, 3, 1).map((match) => ({
    match,
    action: pick(['always_run', 'require_approval', 'block']),
    ...maybe(0.15, { conditions: [{ arg: 'to', match: '*@example.com', ...maybe(0.5, { negate: true }) }] }),
  }));
}

function connector({ random, version }, slug) {
  const { maybe, pick } = random;
  const rules = () => policies(random, ['*', 'delete_*', 'delete_customer', 'list_*', 'send', '*_customer']);
  return {
    slug,
    ...pick([
      { provider: 'mcp', url: `https://${slug}.example.com/mcp` },
      { provider: 'composio', app: slug },
    ]),
    ...maybe(0.15, { enabled: pick([true, false]) }),
    ...maybe(0.15, { sensitive: pick([true, false]) }),
    ...maybe(0.7, { policies: rules() }),
    ...(version !== 1 && maybe(0.25, { policy_sets: { careful: { policies: rules() } } })),
  };
}

function trigger({ random, agents, secrets }, slug) {
  const { maybe, pick } = random;
  const schedule = { type: 'cron', cron: pick(['0 0 9 * * *', '0 9 * * 1', '@daily']) };
  return {
    slug,
    ...(slug === 'hook' ? { type: 'webhook', secret_env: pick(secrets) } : schedule),
    prompt: 'Do the rounds.',
    ...maybe(0.5, { agent: pick(agents) }),
    ...maybe(0.2, { enabled: pick([true, false]) }),
  };
}

function moveToImports({ random, documents }, manifest) {
  const { lead, ...others } = manifest.agents;
  const { connectors } = manifest;
  Object.assign(manifest, { imports: [random.pick(['parts', 'parts/team.yaml'])], agents: { lead } });
  delete manifest.connectors;
  documents['parts/team.yaml'] = { data: { agents: others, ...(connectors && { connectors }) } };
}
