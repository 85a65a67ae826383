// Made-up manifests as people write them: with comments, and with things to advise on or mend.
import { shellRules } from './inputs.js';

const HEADER = `# yaml-language-server: $schema=https://kortix.com/schema/kortix.schema.json
#
# The agents of the support desk — what each may reach, and what starts them.
# Every grant below is deliberate. Ask the desk's lead before you widen one.
`;

const behavior = (n) => `    description: >-
      Looks after queue ${n}: reads each new ticket, answers what the handbook
      covers, and hands the hard cases to a person.
    # Anything that is not listed waits for a person.
    permission:
      edit: ask
      bash:
${shellRules(4)
  .map(([pattern, action]) => `        "${pattern}": ${action}\n`)
  .join('')}`;

// Every third agent has a slip in a permission, and every fourth a secret that is not declared.
const agent = (n, version) => `  # Works on queue ${n}. It may propose work for review, and never merges.
  agent-${n}:
${version === 2 ? '' : behavior(n)}    connectors: [crm-${n >> 2}] # The one account that holds its customers.
    secrets: [${n % 4 === 3 ? 'BILLING_TOKEN' : 'CRM_TOKEN'}]
    kortix_permissions:
      - project.session.${n % 3 === 2 ? 'raed' : 'read'}
      - project.review.submit
`;

const connector = (n) => `  - slug: crm-${n}
    provider: mcp
    url: https://crm.example.com/${n}/mcp
    # The first rule that matches decides.
    policies:
      - { match: "*", action: require_approval }
      - { match: "delete_*", action: block }
`;

const trigger = (n) => `  # Weekdays, before the desk opens.
  - slug: digest-${n}
    type: cron
    cron: "0 8 * * 1-5"
    timezone: UTC
    agent: agent-${n}
    prompt: |
      Sum up yesterday's tickets, and name the three that waited longest.
`;

/** `version` is 2, 3 or `'current'`. */
export function realisticManifest(agents, version) {
  const each = (count, write) => Array.from({ length: count }, (_, n) => write(n, version)).join('');
  const others = Math.ceil(agents / 4);
  return `${HEADER}${version === 'current' ? '' : `kortix_version: ${version}\n`}default_agent: agent-0

project:
  name: Support desk

# Names only. The values are set in the dashboard, and never in git.
env:
  required: [CRM_TOKEN]

agents:
${each(agents, agent)}
connectors:
${each(others, connector)}
triggers:
${each(others, trigger)}`;
}
