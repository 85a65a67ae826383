'use client';

import {
  createContext,
  createElement,
  type ReactElement,
  type ReactNode,
  useContext,
  useSyncExternalStore,
} from 'react';
import { type Connection, globalConnection } from './connection.js';
import { connectionOf, type Kortix } from './kortix.js';

/** While an id is missing, nothing is fetched. */
export type Id = string | null | undefined;

export const Provided = createContext<Connection | undefined>(undefined);

/** Picks the client for the hooks below it. Without one, they use the most recent global client. */
export function KortixProvider({ client, children }: { client: Kortix; children?: ReactNode }): ReactElement {
  return createElement(Provided.Provider, { value: connectionOf(client) }, children);
}

export function useConnection(): Connection | undefined {
  const provided = useContext(Provided);
  const current = () => provided ?? globalConnection.get();
  return useSyncExternalStore(globalConnection.subscribe, current, current);
}

/** The options that every query shares. Its key ends in the client's id, so no client sees another's entries. */
export function queryOf(connection: Connection | undefined, name: string, ids: (Id | number)[], ...rest: unknown[]) {
  return {
    queryKey: ['kortix', name, ...ids, ...rest, connection?.id],
    enabled: ids.every(Boolean),
    // The client has already retried what is worth retrying.
    retry: false,
    // An application's default could be `keepPreviousData`, which would carry another client's data over.
    placeholderData: undefined,
  };
}
