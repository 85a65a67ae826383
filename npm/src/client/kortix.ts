import { RemitError } from '../error.js';
import { Connection } from './connection.js';
import { type ProjectHandle, projectHandle } from './project.js';
import { type SessionHandle, sessionHandle } from './session.js';
import type { CallOptions, KortixOptions, TokenValidation } from './types/client.js';
import { request } from './wasm.js';

export interface Kortix {
  project(projectId: string): ProjectHandle;
  session(projectId: string, sessionId: string): SessionHandle;
  /** Who the token belongs to. It never rejects. */
  validateToken(options?: CallOptions): Promise<TokenValidation>;
}

const connections = new WeakMap<Kortix, Connection>();

/**
 * A client for one Kortix host. Creating it, or a handle, sends nothing.
 * Unless `global` is false, it also becomes the client of the top-level functions and of hooks without a provider.
 */
export function createKortix(options: KortixOptions, scope?: { global?: boolean }): Kortix {
  const connection = new Connection(options, scope?.global !== false);
  const client: Kortix = {
    project: (projectId) => projectHandle({ connection, projectId }),
    session: (projectId, sessionId) => sessionHandle({ connection, projectId, sessionId }),
    validateToken: (options) =>
      request((glue) => glue.identity(connection, options)).then(
        (identity) => ({ valid: true, identity }),
        (error) => ({ valid: false, error }),
      ),
  };
  connections.set(client, connection);
  return client;
}

export function connectionOf(client: Kortix): Connection {
  const connection = connections.get(client);
  if (!connection) throw new RemitError('invalid-argument', 'The client must be one that createKortix returned.');
  return connection;
}
