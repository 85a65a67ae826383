// These use the most recent global client. All but the last are for account administrators; others get 403.
import { globalConnection, required } from './connection.js';
import type { CallOptions } from './types/client.js';
import type { AgentIdentity, Assignment, AssignmentFilter, Role, RolePermissions } from './types/projects.js';
import { request } from './wasm.js';

const connection = () => required(globalConnection.get());

export function listAgentIdentities(accountId: string, options?: CallOptions): Promise<AgentIdentity[]> {
  return request((glue) => glue.listAgentIdentities(connection(), accountId, options));
}

export function listAssignments(
  accountId: string,
  filter?: AssignmentFilter,
  options?: CallOptions,
): Promise<Assignment[]> {
  return request((glue) => glue.listAssignments(connection(), accountId, filter, options));
}

export function listRoles(accountId: string, options?: CallOptions): Promise<Role[]> {
  return request((glue) => glue.listRoles(connection(), accountId, options));
}

export function getRolePermissions(accountId: string, roleId: string, options?: CallOptions): Promise<RolePermissions> {
  return request((glue) => glue.getRolePermissions(connection(), accountId, roleId, options));
}

/** Open to any member, on newer hosts. */
export function listProjectAgentIdentities(projectId: string, options?: CallOptions): Promise<AgentIdentity[]> {
  return request((glue) => glue.listProjectAgentIdentities({ connection: connection(), projectId }, options));
}
