'use client';

import { useDeferredValue, useMemo } from 'react';
import { review } from '../core/review.js';
import type {
  Access,
  AgentOptions,
  CallOptions,
  CheckOptions,
  Explanation,
  Report,
  Review,
  ReviewOptions,
  ValidateOptions,
} from '../core/types.js';
import { useEngine } from './engine.js';
import { attempt, type Live, LOADING } from './live.js';
import { type ProjectSource, useAnswer, useVersioned } from './use-answer.js';

export { useProject } from './use-project.js';
export type { Live, ProjectSource };

/** The report on one file's text. Broken text has a report like any other, so this is never stale. */
export function useValidation(text: string, options?: ValidateOptions): Live<Report>;
/** The report on a whole project. */
export function useValidation(project: ProjectSource, options?: CheckOptions): Live<Report>;
export function useValidation(
  source: string | ProjectSource,
  options: ValidateOptions & CheckOptions = {},
): Live<Report> {
  const isText = typeof source === 'string';
  const ofText = useTextReport(isText ? source : undefined, options);
  const ofProject = useAnswer({
    sources: [useVersioned(isText ? undefined : source)],
    key: JSON.stringify(options),
    ask: (project) => project.validate(options),
    isGood: () => true,
  });
  return isText ? ofText : ofProject;
}

function useTextReport(text: string | undefined, { path, strict }: ValidateOptions): Live<Report> {
  const engine = useEngine(text !== undefined);
  // Deferred together, so that one file's text is never judged under another's path.
  const file = useDeferredValue(useMemo(() => ({ text, path }), [text, path]));
  return useMemo(() => {
    const { text, path } = file;
    if (engine.status !== 'ready') return engine;
    return text === undefined ? LOADING : attempt(() => engine.value.validate(text, { path, strict }));
  }, [engine, file, strict]);
}

/** What an agent holds. While the manifest is broken or lacks the agent, it is the last good answer. */
export function useAgentAccess(project: ProjectSource, agent: string, options?: AgentOptions): Live<Access> {
  return useAnswer({
    sources: [useVersioned(project)],
    key: JSON.stringify([agent, options]),
    ask: (project) => project.agent(agent, options).access(),
    isGood: ({ standing }) => standing !== 'unknown',
  });
}

export interface ToolCall extends CallOptions {
  tool: string;
  input?: string;
}

/** The verdict on a tool call, with its reasons. While it is `unknown`, it is the last one known for that same call. */
export function useToolDecision(
  project: ProjectSource,
  agent: string,
  call: ToolCall,
  options?: AgentOptions,
): Live<Explanation> {
  const { tool, input, ...callOptions } = call;
  return useAnswer({
    sources: [useVersioned(project)],
    key: JSON.stringify([agent, call, options]),
    ask: (project) => project.agent(agent, options).explain(tool, input, callOptions),
    isGood: ({ action }) => action !== 'unknown',
  });
}

/** What `head` newly allows. While either manifest is broken, it is the last review of the two. */
export function useReview(base: ProjectSource, head: ProjectSource, options?: ReviewOptions): Live<Review> {
  return useAnswer({
    sources: [useVersioned(base), useVersioned(head)],
    key: JSON.stringify([options]),
    ask: (base, head) => review(base, head, options),
    isGood: (_, ...projects) => projects.every((project) => project.readable),
  });
}
