import { useEffect, useMemo, useRef } from 'react';
import type { Project } from '../core/types.js';
import { attempt, type Live, noValueFrom } from './live.js';
import type { Versioned } from './use-source.js';

export interface Question<T> {
  sources: Versioned[];
  /** Everything but the projects' text that the answer depends on. */
  key: string;
  ask(...projects: Project[]): T;
  /** Whether an answer is one that broken text did not spoil. */
  isGood(answer: T, ...projects: Project[]): boolean;
}

/** The answer to a question. Beside one that is not good, it offers the last good answer to that very question. */
export function useAnswer<T>({ sources, key, ask, isGood }: Question<T>): Live<T> {
  const projects = sources.map(({ live }) => live.value) as Project[];
  const awaited = sources.find(({ live }) => !live.value);
  const pending = awaited && noValueFrom(awaited.live);
  const versions = sources.map(({ version }) => version).join();
  const kept = useRef<{ question: object; value: T }>(undefined);

  // biome-ignore lint/correctness/useExhaustiveDependencies: its identity stands for these inputs
  const question = useMemo(() => ({}), [key, ...projects]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: `question` and `versions` cover all that `ask` reads
  const answer = useMemo((): { live: Live<T>; isGood: boolean } => {
    const live = pending ?? attempt(() => ask(...projects));
    if (live.status === 'ready' && isGood(live.value, ...projects)) return { live, isGood: true };
    if (live.status === 'loading' || kept.current?.question !== question) return { live, isGood: false };
    return { live: { ...live, lastGood: kept.current.value }, isGood: false };
  }, [question, versions, pending]);

  useEffect(() => {
    if (answer.isGood) kept.current = { question, value: answer.live.value as T };
  }, [answer, question]);
  return answer.live;
}
