// `remit review --calls`: which recorded calls a change would newly refuse or ask about.
import type { Action, Call, Harness, Project } from '../../index.js';
import { type Tally, tally, tallyText } from './call-log.js';
import { code } from './markdown.js';
import { paragraphs, section, type Text } from './terminal.js';

const NEWLY = { deny: 'newly refused', ask: 'newly asked', unknown: 'newly unknown' } as const;
const NONE = 'None of the recorded calls is newly refused or asked.';
/** Few, since the review itself may nearly fill a comment. */
const MOST_IN_COMMENT = 5;

export interface Hindered {
  agent: string;
  action: keyof typeof NEWLY;
  calls: Tally[];
}

/** A call that names none of the base's agents is taken for its default agent's. */
export function hinderedCalls(base: Project, head: Project, calls: Call[], harness?: Harness): Hindered[] {
  const agents = base.agents();
  const names = new Set(agents.map(({ name }) => name));
  const fallback = (agents.find(({ isDefault }) => isDefault) ?? agents[0])?.name;
  const remaining = new Set(head.agents().map(({ name }) => name));
  return [...names].flatMap((agent) => {
    const own = calls.filter((call) => (names.has(call.agent ?? '') ? call.agent : fallback) === agent);
    const before = base.agent(agent, { harness }).replay(own);
    const after = remaining.has(agent) ? head.agent(agent, { harness }).replay(own) : undefined;
    return (['deny', 'ask', 'unknown'] as const).flatMap((action) => {
      const isNew = (was: Action, at: number) =>
        was !== 'deny' && was !== action && (after?.[at]?.action ?? 'deny') === action;
      const changed = before.filter((old, at) => isNew(old.action, at));
      return changed.length > 0 ? [{ agent, action, calls: tally(changed) }] : [];
    });
  });
}

export function hinderedText(groups: Hindered[]): Text[] {
  if (groups.length === 0) return [NONE];
  return paragraphs(groups.map(({ agent, action, calls }) => section(`${agent}: ${NEWLY[action]}`, tallyText(calls))));
}

export function hinderedMarkdown(groups: Hindered[]): string[] {
  const lines = groups.flatMap(({ agent, action, calls }) =>
    calls.map(({ times, tool, input = '', secret }) => {
      const call = code(`${tool} ${input}`.trim().slice(0, 80));
      return `- ${code(agent)}, ${NEWLY[action]}: ${times}× ${call}${secret ? ', which seems to hold a secret' : ''}`;
    }),
  );
  const more = lines.length > MOST_IN_COMMENT ? [`- and ${lines.length - MOST_IN_COMMENT} more`] : [];
  return ['#### Recorded calls', '', ...(lines.length > 0 ? lines.slice(0, MOST_IN_COMMENT) : [NONE]), ...more];
}
