// Kortix's top-level names for the handles' calls. They take the ids first, and use the most recent global client.
import { globalConnection, required } from './connection.js';
import { type ProjectCalls, projectCalls } from './project-calls.js';
import { type SessionHandle, sessionHandle } from './session.js';

type Call<Arguments extends unknown[], Result> = (...args: Arguments) => Promise<Result>;

function onProject<Arguments extends unknown[], Result>(pick: (project: ProjectCalls) => Call<Arguments, Result>) {
  return async (projectId: string, ...args: Arguments): Promise<Result> =>
    pick(projectCalls({ connection: required(globalConnection.get()), projectId }))(...args);
}

function onSession<Arguments extends unknown[], Result>(pick: (session: SessionHandle) => Call<Arguments, Result>) {
  return async (projectId: string, sessionId: string, ...args: Arguments): Promise<Result> =>
    pick(sessionHandle({ connection: required(globalConnection.get()), projectId, sessionId }))(...args);
}

export const getAgentConfig = onProject((project) => project.agentConfig.get);
export const updateAgentConfig = onProject((project) => project.agentConfig.update);
export const setAgentScope = onProject((project) => project.setAgentScope);
export const updateProjectDefaultAgent = onProject((project) => project.setDefaultAgent);
export const updateWorkspaceDefaultAgent = onProject((project) => project.setDefaultAgent);
export const grantSecretToAgent = onProject((project) => project.grantSecret);
export const readProjectFile = onProject((project) => project.files.read);
export const listProjectBranches = onProject((project) => project.git.branches);
export const listChangeRequests = onProject((project) => project.changeRequests.list);
export const getChangeRequest = onProject((project) => project.changeRequests.get);
export const getChangeRequestDiff = onProject((project) => project.changeRequests.diff);
export const getChangeRequestMergePreview = onProject((project) => project.changeRequests.mergePreview);
export const openChangeRequest = onProject((project) => project.changeRequests.open);
export const updateChangeRequest = onProject((project) => project.changeRequests.update);
export const mergeChangeRequest = onProject((project) => project.changeRequests.merge);
export const closeChangeRequest = onProject((project) => project.changeRequests.close);
export const reopenChangeRequest = onProject((project) => project.changeRequests.reopen);
export const requestChangesOnChangeRequest = onProject((project) => project.changeRequests.requestChanges);
export const listToolCalls = onProject((project) => project.toolCalls);
export const commitSessionChanges = onSession((session) => session.commit);
export const getSessionLogPage = onSession((session) => session.log);
