'use client';

import { review } from '../core/review.js';
import type {
  Access,
  AgentOptions,
  CallOptions,
  Explanation,
  Review,
  ReviewOptions,
  TeamCheck,
  TeamOptions,
} from '../core/types.js';
import type { Live } from './live.js';
import { useAnswer } from './use-answer.js';
import { type ProjectSource, useSource } from './use-source.js';

export { useProject } from './use-project.js';
export { useValidation } from './use-validation.js';
export type { Live, ProjectSource };

/** Until an agent is picked there is no question to ask, just as there is none until there is a project. */
function onceThereIs(agent: string | null | undefined, project: ProjectSource): ProjectSource {
  return agent === undefined || agent === null || agent === '' ? undefined : project;
}

/** What an agent holds by the present text. It is `loading` until an agent is picked. */
export function useAgentAccess(
  project: ProjectSource,
  agent: string | null | undefined,
  options?: AgentOptions,
): Live<Access> {
  return useAnswer({
    sources: [useSource(onceThereIs(agent, project))],
    key: JSON.stringify([agent, options]),
    ask: (project) => project.agent(agent as string, options).access(),
    isGood: ({ standing }) => standing !== 'unknown',
  });
}

export interface ToolCall extends CallOptions {
  tool: string;
  input?: string;
}

/** The present text's verdict on a tool call, with its reasons. It is `loading` until an agent is picked. */
export function useToolDecision(
  project: ProjectSource,
  agent: string | null | undefined,
  call: ToolCall,
  options?: AgentOptions,
): Live<Explanation> {
  const { tool, input, ...callOptions } = call;
  return useAnswer({
    sources: [useSource(onceThereIs(agent, project))],
    key: JSON.stringify([agent, call, options]),
    ask: (project) => project.agent(agent as string, options).explain(tool, input, callOptions),
    isGood: ({ action }) => action !== 'unknown',
  });
}

/** What the present text of `head` newly allows. */
export function useReview(base: ProjectSource, head: ProjectSource, options?: ReviewOptions): Live<Review> {
  return useAnswer({
    sources: [useSource(base), useSource(head)],
    key: JSON.stringify([options]),
    ask: (base, head) => review(base, head, options),
    isGood: (_, ...projects) => projects.every((project) => project.readable),
  });
}

/** Whether the rules of `remit.yaml` hold of the present text. */
export function useCheck(project: ProjectSource, options?: TeamOptions): Live<TeamCheck> {
  return useAnswer({
    sources: [useSource(project)],
    key: JSON.stringify([options]),
    ask: (project) => project.check(options),
    isGood: ({ rules }) => rules.every(({ status }) => status !== 'unknown'),
  });
}
