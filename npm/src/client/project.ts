import type { ProjectRef } from './connection.js';
import { fill } from './fill.js';
import type { CallOptions } from './types/client.js';
import type {
  AgentCeiling,
  FileContent,
  FileEntry,
  Fillable,
  FillOptions,
  FillResult,
  KortixProject,
  ProjectAccess,
  ProjectDetail,
} from './types/projects.js';
import type { AskedSession, CreateSessionInput, ListSessionsOptions, Session, SessionPage } from './types/sessions.js';
import { request, wasm } from './wasm.js';

export interface ProjectHandle {
  get(options?: CallOptions): Promise<KortixProject>;
  detail(options?: CallOptions): Promise<ProjectDetail>;
  /** `null` returns the flag to its default. */
  updateFeatureFlag(feature: string, enabled: boolean | null, options?: CallOptions): Promise<KortixProject>;
  /** Loads this project into a `Project` of `agent-remit`, reading only the files that it needs. */
  fill(project: Fillable, options?: FillOptions): Promise<FillResult>;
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
    /** Every session once. A page is fetched when the one before it has been used up. */
    iterate(options?: ListSessionsOptions): AsyncGenerator<Session, void, undefined>;
    /** The conversations that the caller was asked into: first those that wait for their reply, then the rest. */
    askedYou(options?: CallOptions): Promise<AskedSession[]>;
  };
  /** The git repository, at its default branch unless `ref` is given. */
  files: {
    read(path: string, ref?: string, options?: CallOptions): Promise<FileContent>;
    /** At most 1000 files, at any depth under `path`. */
    list(options?: CallOptions & { ref?: string; path?: string }): Promise<FileEntry[]>;
  };
  access: {
    list(options?: CallOptions): Promise<ProjectAccess>;
  };
}

export function projectHandle(project: ProjectRef): ProjectHandle {
  const handle: ProjectHandle = {
    get: (options) => request((glue) => glue.getProject(project, options)),
    detail: (options) => request((glue) => glue.projectDetail(project, options)),
    updateFeatureFlag: (feature, enabled, options) =>
      request((glue) => glue.updateFeatureFlag(project, feature, enabled, options)),
    fill: (target, options) => fill(handle, target, options),
    agentCeiling: (agent, options) => request((glue) => glue.agentCeiling(project, agent, options)),
    sessions: {
      create: (input, options) => request((glue) => glue.createSession(project, input, options)),
      list: async (options) => (await handle.sessions.listPage(options)).items,
      listPage: (options) => request((glue) => glue.listPage(project, options)),
      iterate: (options) => iterate(project, options),
      askedYou: (options) => request((glue) => glue.askedYou(project, options)),
    },
    files: {
      read: (path, ref, options) => request((glue) => glue.readFile(project, path, ref, options)),
      list: (options) => request((glue) => glue.listFiles(project, options)),
    },
    access: {
      list: (options) => request((glue) => glue.listAccess(project, options)),
    },
  };
  return handle;
}

async function* iterate(project: ProjectRef, options?: ListSessionsOptions): AsyncGenerator<Session, void, undefined> {
  const walk = wasm.call((glue) => glue.startWalk(options));
  for (;;) {
    const sessions = await request<Session[] | undefined>((glue) => glue.nextPage(project, walk));
    if (!sessions) return;
    yield* sessions;
  }
}
