'use client';

import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import {
  createContext,
  createElement,
  type ReactElement,
  type ReactNode,
  useContext,
  useSyncExternalStore,
} from 'react';
import { type Connection, globalConnection, globalRuntime, required } from './connection.js';
import { connectionOf, type Kortix } from './kortix.js';
import { runtimeSupports } from './offline.js';
import { projectHandle } from './project.js';
import { sessionHandle } from './session.js';
import type { SessionMessageAuthors } from './types/messages.js';
import type { AskedSession } from './types/sessions.js';

/** While an id is missing, nothing is fetched. */
type Id = string | null | undefined;

const SECOND = 1000;
const MINUTE = 60 * SECOND;

const Provided = createContext<Connection | undefined>(undefined);

/** Picks the client for the hooks below it. Without one, they use the most recent global client. */
export function KortixProvider({ client, children }: { client: Kortix; children?: ReactNode }): ReactElement {
  return createElement(Provided.Provider, { value: connectionOf(client) }, children);
}

function useConnection(): Connection | undefined {
  const provided = useContext(Provided);
  const current = () => provided ?? globalConnection.get();
  return useSyncExternalStore(globalConnection.subscribe, current, current);
}

/** The options that every query shares. Its key ends in the client's id, so no client sees another's entries. */
function queryOf(connection: Connection | undefined, name: string, ids: Id[], ...rest: unknown[]) {
  return {
    queryKey: ['kortix', name, ...ids, ...rest, connection?.id],
    enabled: ids.every(Boolean),
    // The client has already retried what is worth retrying.
    retry: false,
    // An application's default could be `keepPreviousData`, which would carry another client's data over.
    placeholderData: undefined,
  };
}

/** Whether the active session's daemon has a `session.` feature. It is true until `health()` has answered. */
export function useRuntimeSupports(capability: string): boolean {
  const runtime = useContext(Provided)?.activeRuntime ?? globalRuntime;
  return useSyncExternalStore(
    runtime.subscribe,
    () => runtimeSupports(runtime.get().capabilities, capability),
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
): UseQueryResult<SessionMessageAuthors> {
  const connection = useConnection();
  return useQuery<SessionMessageAuthors>({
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
    queryFn: () => projectHandle({ connection: required(connection), projectId: String(projectId) }).detail(),
    staleTime: MINUTE,
  });
  return { enabled: !isError && data?.project?.experimental?.[key] === true, isLoading };
}

/** The conversations that the viewer was asked into, those that wait for their reply first. */
export function useAskedYou(projectId: Id, options?: { refetchInterval?: number }): UseQueryResult<AskedSession[]> {
  const connection = useConnection();
  return useQuery<AskedSession[]>({
    ...queryOf(connection, 'asked-you', [projectId]),
    queryFn: () =>
      projectHandle({ connection: required(connection), projectId: String(projectId) }).sessions.askedYou(),
    refetchInterval: options?.refetchInterval,
    staleTime: 10 * SECOND,
  });
}
