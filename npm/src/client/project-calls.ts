import { type ChangeRequestCalls, changeRequestCalls } from './change-requests.js';
import type { ProjectRef } from './connection.js';
import type {
  AgentConfig,
  AgentConfigBlock,
  AgentConfigChanges,
  AgentScopeInput,
  GrantedSecret,
  SavedAgentConfig,
  SavedAgentScope,
} from './types/agents.js';
import type { CallOptions } from './types/client.js';
import type { ConnectorCallRecord, ToolCallsOptions } from './types/log.js';
import type {
  AgentCeiling,
  Branches,
  BranchesOptions,
  DirectoryOptions,
  DirectoryPage,
  FileContent,
  FileEntry,
  KortixProject,
  ProjectAccess,
  ProjectDetail,
  WriteFileInput,
} from './types/projects.js';
import type { AskedSession, CreateSessionInput, ListSessionsOptions, Session, SessionPage } from './types/sessions.js';
import { request, wasm } from './wasm.js';

/** A project's calls that need no `Project` of `agent-remit`. */
export interface ProjectCalls {
  get(options?: CallOptions): Promise<KortixProject>;
  detail(options?: CallOptions): Promise<ProjectDetail>;
  /** `null` returns the flag to its default. */
  updateFeatureFlag(feature: string, enabled: boolean | null, options?: CallOptions): Promise<KortixProject>;
  /** What bounds an agent's permissions, for `project.agent(name, { ceiling })`. `'unknown'` if it cannot be read. */
  agentCeiling(agent: string, options?: CallOptions): Promise<AgentCeiling>;
  sessions: {
    /**
     * Never retried. While the host is still handling the same request it answers 202, and this resolves with
     * `{ status: 'pending' | 'queued', command_id, session_id, reason }`, where `session_id` may be `null`.
     */
    create(input?: CreateSessionInput, options?: CallOptions): Promise<Session>;
    /** One page, without its cursor. */
    list(options?: ListSessionsOptions): Promise<Session[]>;
    listPage(options?: ListSessionsOptions): Promise<SessionPage>;
    /** Every session once, but for those that the caller has archived. A page is fetched when the one before it has been used up. */
    iterate(options?: ListSessionsOptions): AsyncGenerator<Session, void, undefined>;
    /** The conversations that the caller was asked into: first those that wait for their reply, then the rest. */
    askedYou(options?: CallOptions): Promise<AskedSession[]>;
  };
  /** The git repository, at its default branch unless `ref` is given. */
  files: {
    read(path: string, ref?: string, options?: CallOptions): Promise<FileContent>;
    /** At most 1000 files, at any depth under `path`. */
    list(options?: CallOptions & { ref?: string; path?: string }): Promise<FileEntry[]>;
    /** A page of one folder's files and folders. */
    listDirectory(options?: DirectoryOptions): Promise<DirectoryPage>;
    /** Commits one file that exists. The host does not validate it, so prefer `save`. */
    write(input: WriteFileInput, options?: CallOptions): Promise<{ commit_sha: string }>;
  };
  git: {
    branches(options?: BranchesOptions): Promise<Branches>;
  };
  /** The host's own editor. It rewrites the manifest, and overwrites an edit made since the block was read. */
  agentConfig: {
    get(agent: string, options?: CallOptions): Promise<AgentConfig>;
    /** Replaces the whole block. One without `tools` grants every tool, and one without `enabled` enables the agent. */
    update(agent: string, block: AgentConfigBlock, options?: CallOptions): Promise<SavedAgentConfig>;
    /** Reads the block, and sends it back with `changes`, so that nothing else is reset. */
    patch(agent: string, changes: AgentConfigChanges, options?: CallOptions): Promise<SavedAgentConfig>;
  };
  setAgentScope(agent: string, scope: AgentScopeInput, options?: CallOptions): Promise<SavedAgentScope>;
  setDefaultAgent(agent: string, options?: CallOptions): Promise<{ ok: true; default_agent: string }>;
  /** Adds one secret to an agent's grant. A grant of every secret becomes a list. */
  grantSecret(identifier: string, agent: string, options?: CallOptions): Promise<GrantedSecret>;
  changeRequests: ChangeRequestCalls;
  /** A page of connector calls, newest first. The harness's own tools are in a session's `log`. */
  toolCalls(options?: ToolCallsOptions): Promise<{ tool_calls: ConnectorCallRecord[]; next_cursor: string | null }>;
  access: {
    /** Only the caller, unless they manage the project or may read its members. */
    list(options?: CallOptions): Promise<ProjectAccess>;
  };
}

export function projectCalls(project: ProjectRef): ProjectCalls {
  const calls: ProjectCalls = {
    get: (options) => request((glue) => glue.getProject(project, options)),
    detail: (options) => request((glue) => glue.projectDetail(project, options)),
    updateFeatureFlag: (feature, enabled, options) =>
      request((glue) => glue.updateFeatureFlag(project, feature, enabled, options)),
    agentCeiling: (agent, options) => request((glue) => glue.agentCeiling(project, agent, options)),
    sessions: {
      create: (input, options) => request((glue) => glue.createSession(project, input, options)),
      list: async (options) => (await calls.sessions.listPage(options)).items,
      listPage: (options) => request((glue) => glue.listPage(project, options)),
      iterate: (options) => iterate(project, options),
      askedYou: (options) => request((glue) => glue.askedYou(project, options)),
    },
    files: {
      read: (path, ref, options) => request((glue) => glue.readFile(project, path, ref, options)),
      list: (options) => request((glue) => glue.listFiles(project, options)),
      listDirectory: (options) => request((glue) => glue.listDirectory(project, options)),
      write: (input, options) => request((glue) => glue.writeFile(project, input, options)),
    },
    git: {
      branches: (options) => request((glue) => glue.listBranches(project, options)),
    },
    agentConfig: {
      get: (agent, options) => request((glue) => glue.getAgentConfig(project, agent, options)),
      update: (agent, block, options) => request((glue) => glue.updateAgentConfig(project, agent, block, options)),
      patch: (agent, changes, options) => request((glue) => glue.patchAgentConfig(project, agent, changes, options)),
    },
    setAgentScope: (agent, scope, options) => request((glue) => glue.setAgentScope(project, agent, scope, options)),
    setDefaultAgent: (agent, options) => request((glue) => glue.setDefaultAgent(project, agent, options)),
    grantSecret: (identifier, agent, options) =>
      request((glue) => glue.grantSecretToAgent(project, identifier, agent, options)),
    changeRequests: changeRequestCalls(project),
    toolCalls: (options) => request((glue) => glue.listToolCalls(project, options)),
    access: {
      list: (options) => request((glue) => glue.listAccess(project, options)),
    },
  };
  return calls;
}

async function* iterate(project: ProjectRef, options?: ListSessionsOptions): AsyncGenerator<Session, void, undefined> {
  const walk = wasm.call((glue) => glue.startWalk(options));
  for (;;) {
    const sessions = await request<Session[] | undefined>((glue) => glue.nextPage(project, walk));
    if (!sessions) return;
    yield* sessions;
  }
}
