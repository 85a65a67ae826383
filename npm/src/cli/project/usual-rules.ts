// The rules that `remit init` starts a team with.
import type { Project, Query } from '../../index.js';

export interface Draft {
  name: string;
  /** The rule's keys, in the order in which they are written. */
  keys: Query & { why: string; except?: string[]; at_most?: 'ask' };
}

/** Of one name, the first that holds is taken. */
export const USUAL: Draft[] = [
  ...([undefined, 'ask'] as const).map((at_most) => ({
    name: 'no-force-push',
    keys: {
      why: 'Others build on these branches.',
      tool: 'bash',
      input: ['git push *--force*', 'git push -f*'],
      at_most,
    },
  })),
  {
    name: 'publishing-needs-a-yes',
    keys: {
      why: 'A release cannot be taken back.',
      tool: 'bash',
      input: ['npm publish*', 'cargo publish*', 'twine upload*', 'docker push*', 'gh release create*'],
      at_most: 'ask',
    },
  },
  {
    name: 'deleting-needs-a-yes',
    keys: {
      why: 'These lose work that no commit holds.',
      tool: 'bash',
      input: ['rm -rf *', 'git reset --hard*', 'git clean *'],
      at_most: 'ask',
    },
  },
  {
    name: 'env-files-need-a-yes',
    keys: { why: 'They hold secrets.', tool: 'read', input: '*.env', at_most: 'ask' },
  },
  {
    name: 'people-merge',
    keys: { why: 'A person reviews what reaches the default branch.', permission: 'project.gitops.merge' },
  },
  {
    name: 'people-set-limits',
    keys: {
      why: 'An agent with one of these can loosen what binds it.',
      permission: ['project.agent.write', 'project.connector.write', 'project.members.manage'],
    },
  },
];

/** Of each kind. More would bury the rest of the file. */
const MOST_PINNED = 40;

/** For each secret and connector that some agent lacks, a rule that keeps it with those that have it now. */
export function pinningRules(project: Project): Draft[] {
  const { secrets, connectors } = project.resources();
  const agents = project.agents().map(({ name }) => name);
  const pin = (kind: 'secret' | 'connector', subject: string): Draft[] => {
    const except = project.who({ [kind]: subject }).map(({ agent }) => agent);
    if (agents.every((agent) => except.includes(agent))) return [];
    const why = except.length > 0 ? `No other agent needs this ${kind}.` : `No agent needs this ${kind}.`;
    const name = `${kind}-${subject.toLowerCase().replace(/[^a-z0-9]+/g, '-')}`;
    return [{ name, keys: { why, [kind]: subject, except: except.length > 0 ? except : undefined } }];
  };
  return [
    ...secrets.slice(0, MOST_PINNED).flatMap(({ name }) => pin('secret', name)),
    ...connectors
      .filter(({ builtIn }) => !builtIn)
      .slice(0, MOST_PINNED)
      .flatMap(({ name }) => pin('connector', name)),
  ];
}

/** Plain only where no reader of YAML could take it for anything but this text. */
function scalar(text: string): string {
  const isPlain = /^[a-z][\w. -]*[\w.]$/i.test(text) && !/^(true|false|null|yes|no|on|off)$/i.test(text);
  return isPlain ? text : JSON.stringify(text);
}

export function ruleLines({ name, keys }: Draft): string[] {
  const written = (value: string | readonly string[]) =>
    typeof value === 'string' ? scalar(value) : `[${value.map(scalar).join(', ')}]`;
  const entries = Object.entries(keys).filter(([, value]) => value !== undefined);
  return [`${scalar(name)}:`, ...entries.map(([key, value]) => `  ${key}: ${written(value)}`)];
}
