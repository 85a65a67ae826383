import { useDeferredValue, useEffect, useMemo, useRef, useSyncExternalStore } from 'react';
import type { Project } from '../core/types.js';
import { attempt, type Live, LOADING, ready } from './live.js';

/** A project, what `useProject` returned, or nothing yet. */
export type ProjectSource = Project | Live<Project> | undefined;

const neverChanges = () => () => {};

/**
 * The project of a source, once there is one, with its version. The version lags behind a keystroke, so that React
 * paints the text before it works out the answers. There is none on the server, or while hydrating.
 */
export function useVersioned(source: ProjectSource): { live: Live<Project>; version: number | undefined } {
  const given = source === undefined ? LOADING : 'status' in source ? source : ready(source);
  const project = given.value;
  const version = useSyncExternalStore(
    project?.subscribe ?? neverChanges,
    () => project?.version,
    () => undefined,
  );
  return { live: project && version === undefined ? LOADING : given, version: useDeferredValue(version) };
}

export interface Question<T> {
  sources: ReturnType<typeof useVersioned>[];
  /** Everything but the projects' text that the answer depends on. */
  key: string;
  ask(...projects: Project[]): T;
  /** Whether an answer is one that broken text did not spoil. */
  isGood(answer: T, ...projects: Project[]): boolean;
}

/** The answer to a question, or while there is no good one, the last good answer to that very question. */
export function useAnswer<T>({ sources, key, ask, isGood }: Question<T>): Live<T> {
  const projects = sources.map(({ live }) => live.value);
  const pending = sources.find(({ live }) => !live.value)?.live;
  const versions = sources.map(({ version }) => version).join();
  const lastGood = useRef<{ question: object; value: T }>(undefined);

  // biome-ignore lint/correctness/useExhaustiveDependencies: its identity stands for these inputs
  const question = useMemo(() => ({}), [key, ...projects]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: `question` and `versions` cover all that `ask` reads
  const answer = useMemo(() => {
    const fresh = (pending as Live<never>) ?? attempt(() => ask(...(projects as Project[])));
    if (fresh.status === 'ready' && isGood(fresh.value, ...(projects as Project[])))
      return { live: fresh, isGood: true };
    const kept = lastGood.current;
    return { live: kept?.question === question ? ready(kept.value, true) : fresh, isGood: false };
  }, [question, versions, pending]);

  useEffect(() => {
    if (answer.isGood) lastGood.current = { question, value: answer.live.value as T };
  }, [answer, question]);
  return answer.live;
}
