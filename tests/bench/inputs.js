// Made-up projects of any size, with nothing wrong in them or everything.
const PROGRAMS =
  'git npm cargo docker kubectl gh make pnpm go pip terraform aws helm psql curl yarn deno uv bun gcloud';
const VERBS = 'status diff log test build push install deploy delete run';
const ACTIONS = ['allow', 'allow', 'ask', 'allow', 'deny'];

/** `count` shell rules, as `[pattern, action]`, the first of them `*`. Up to 201. */
export function shellRules(count) {
  const patterns = PROGRAMS.split(' ').flatMap((program) => VERBS.split(' ').map((verb) => `${program} ${verb} *`));
  return [['*', 'ask'], ...patterns.slice(0, count - 1).map((pattern, at) => [pattern, ACTIONS[at % ACTIONS.length]])];
}

const ruleLines = (rules, indent) => rules.map(([pattern, action]) => `${indent}"${pattern}": ${action}\n`).join('');

export function agentFile(rules = shellRules(6), description = 'Sorts tickets by urgency.') {
  const permission = `permission:\n  edit: ask\n  bash:\n${ruleLines(rules, '    ')}`;
  return `---\ndescription: ${description}\nmode: primary\n${permission}---\n\nYou sort tickets.\n`;
}

function agent(n, version, isWrong) {
  const behavior = `    description: Looks after queue ${n}, and hands hard cases to a person.
    tools: "*"
    permission:
      edit: ask
      bash:
${ruleLines([...shellRules(4), [`./scripts/queue-${n} *`, 'allow']], '        ')}`;
  return `  # Works on queue ${n}.
  agent-${n}:
${version === 2 ? '' : behavior}    connectors: [crm-${n >> 2}]
    secrets: [CRM_TOKEN]
    kortix_permissions:
      - project.session.${isWrong ? 'raed' : 'read'}
      - project.review.${isWrong ? 'sumbit' : 'submit'}
`;
}

const connector = (n, isWrong) => `  - slug: crm-${n}
    provider: ${isWrong ? 'mpc' : 'mcp'}
    url: https://crm.example.com/${n}/mcp
    policies:
      - { match: "delete_*", action: block }
`;

const trigger = (n, isWrong) => `  - slug: digest-${n}
    type: cron
    cron: "0 ${isWrong ? 61 : n % 60} 9 * * 1-5"
    agent: agent-${n}
    prompt: |
      Sum up yesterday's tickets.
`;

/** `version` is 2, 3 or `'current'`. With `isWrong`, every entry has errors. */
export function manifest(agents, version, isWrong = false) {
  const each = (count, write) => Array.from({ length: count }, (_, n) => write(n)).join('');
  const others = Math.ceil(agents / 4);
  return `${version === 'current' ? '' : `kortix_version: ${version}\n`}default_agent: agent-0
project:
  name: Support desk
env:
  required: [CRM_TOKEN]

agents:
${each(agents, (n) => agent(n, version, isWrong))}
connectors:
${each(others, (n) => connector(n, isWrong))}
triggers:
${each(others, (n) => trigger(n, isWrong))}`;
}

/** A version 2 project, with a file for each agent. */
export function project(agents, rules) {
  const files = Array.from({ length: agents }, (_, n) => [`agents/agent-${n}.md`, agentFile(rules)]);
  return Object.fromEntries([['kortix.yaml', manifest(agents, 2)], ...files]);
}
