'use client';

import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { useContext, useSyncExternalStore } from 'react';
import { globalRuntime, required } from './connection.js';
import { runtimeSupports } from './offline.js';
import { projectCalls } from './project-calls.js';
import { type Id, Provided, queryOf, useConnection } from './provider.js';
import { sessionHandle } from './session.js';
import type { CallError } from './types/client.js';
import type { SessionMessageAuthors } from './types/messages.js';
import type { AskedSession, CapabilityName } from './types/sessions.js';

export { KortixProvider } from './provider.js';
export { type ChangeRequestReview, useChangeRequestReview } from './use-change-request-review.js';

const SECOND = 1000;
const MINUTE = 60 * SECOND;

/** Whether the active session's daemon has a `session.` feature. It is true until `health()` has answered. */
export function useRuntimeSupports<Name extends string>(capability: CapabilityName<Name>): boolean {
  const runtime = useContext(Provided)?.activeRuntime ?? globalRuntime;
  return useSyncExternalStore(
    runtime.subscribe,
    () => runtimeSupports<Name>(runtime.get().capabilities, capability),
    () => true,
  );
}

/**
 * Who wrote each message. Pass the newest user message's id, or the number of user messages, as `revision`:
 * when it changes the authors are fetched again, and `data` keeps its value meanwhile.
 */
export function useSessionMessageAuthors(
  projectId: Id,
  sessionId: Id,
  revision: number | string,
): UseQueryResult<SessionMessageAuthors, CallError> {
  const connection = useConnection();
  return useQuery<SessionMessageAuthors, CallError>({
    ...queryOf(connection, 'message-authors', [projectId, sessionId], revision),
    queryFn: () =>
      sessionHandle({
        connection: required(connection),
        projectId: String(projectId),
        sessionId: String(sessionId),
      }).messageAuthors(),
    placeholderData: (previous, query) => (query?.queryKey.at(-1) === connection?.id ? previous : undefined),
    staleTime: 30 * SECOND,
    gcTime: 30 * MINUTE,
  });
}

/** Whether a project's flag is on. `enabled` is false while loading, and after an error. */
export function useFeatureFlag(projectId: Id, key: string): { enabled: boolean; isLoading: boolean } {
  const connection = useConnection();
  const { data, isError, isLoading } = useQuery({
    ...queryOf(connection, 'project-detail', [projectId]),
    queryFn: () => projectCalls({ connection: required(connection), projectId: String(projectId) }).detail(),
    staleTime: MINUTE,
  });
  return { enabled: !isError && data?.project?.experimental?.[key] === true, isLoading };
}

/** The conversations that the viewer was asked into, those that wait for their reply first. */
export function useAskedYou(
  projectId: Id,
  options?: { refetchInterval?: number },
): UseQueryResult<AskedSession[], CallError> {
  const connection = useConnection();
  return useQuery<AskedSession[], CallError>({
    ...queryOf(connection, 'asked-you', [projectId]),
    queryFn: () => projectCalls({ connection: required(connection), projectId: String(projectId) }).sessions.askedYou(),
    refetchInterval: options?.refetchInterval,
    staleTime: 10 * SECOND,
  });
}
