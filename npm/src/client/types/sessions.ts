import type { CallOptions } from './client.js';
import type { Model, PromptPart } from './messages.js';

/** A session as the host sends it. Hosts send more fields than these, and the client keeps them all. */
export interface Session {
  session_id: string;
  project_id: string;
  account_id: string;
  branch_name: string;
  base_ref: string;
  sandbox_provider: string | null;
  /** The session's own id, and not the one in sandbox URLs. */
  sandbox_id: string | null;
  sandbox_url: string | null;
  runtime_session_id?: string | null;
  /** The older name of `runtime_session_id`. */
  opencode_session_id?: string | null;
  /** The title to show. */
  name: string | null;
  /** Set only by a rename. */
  custom_name: string | null;
  labels?: string[];
  agent_name: string | null;
  /** The conversation's present model. Older hosts do not send it. */
  model?: unknown;
  status: 'queued' | 'branching' | 'provisioning' | 'running' | 'stopped' | 'failed' | 'completed';
  error: string | null;
  metadata: SessionMetadata;
  runtime_sessions?: unknown[];
  opencode_sessions?: unknown[];
  created_by: string | null;
  owner_email: string | null;
  owner_name: string | null;
  owner_type: 'user' | 'service_account' | 'unknown' | null;
  parent_session_id: string | null;
  initiator: {
    type: 'member' | 'trigger' | 'channel' | 'api' | 'system';
    id: string | null;
    label: string | null;
  } | null;
  visibility: 'private' | 'project' | 'restricted';
  sharing:
    | { mode: 'project' }
    | { mode: 'private'; ownerId: string }
    | { mode: 'members'; memberIds: string[]; groupIds: string[] };
  origin: 'user' | 'trigger' | 'schedule' | 'backend' | 'system';
  secrets_allowlist: string[] | null;
  is_owner: boolean;
  can_access: boolean;
  can_manage_sharing: boolean;
  can_manage_lifecycle: boolean;
  /** Filled in lists only. */
  runtime_status: 'provisioning' | 'active' | 'stopped' | 'error' | 'archived' | null;
  deleted_at: string | null;
  deleted_by: string | null;
  created_at: string;
  updated_at: string;
  /** The people asked. Only `get` fills it. */
  participant_people?: { user_id: string; name: string | null; email: string | null }[];
  /** Only in a list with `parent: 'root'`. */
  child_count?: number;
  search_match?: 'self' | 'child';
}

export interface SessionMetadata {
  /** The user ids of the people asked. */
  participants?: string[];
  awaiting_reply?: boolean;
  awaiting_reply_from?: string[];
  [key: string]: unknown;
}

/** A conversation that the caller was asked into. */
export interface AskedSession extends Session {
  /** Whether it still waits for the caller's reply. */
  waiting: boolean;
  /** Whom to name as asking. */
  asker: string | null;
}

/** Sent as it is. The host refuses a key that it does not know. */
export interface CreateSessionInput {
  initial_prompt?: string;
  /** 1 to 20 addresses of members. The prompt is then a question to them, and starts no turn. */
  participants?: string[];
  name?: string;
  agent_name?: string;
  base_ref?: string;
  session_id?: string;
  metadata?: Record<string, unknown>;
  labels?: string[];
  pending_prompt?: { text: string; parts?: PromptPart[]; agent?: string; model?: Model; variant?: string };
  [field: string]: unknown;
}

export interface UpdateSessionInput {
  /** `''` or `null` undoes a rename. */
  name?: string | null;
  labels?: string[];
  /** Merged by key. `null` removes a key. */
  metadata?: Record<string, unknown>;
}

export interface ListSessionsOptions extends CallOptions {
  /** 1 to 200; 50 unless given. A page can be longer, since the host appends its rows' ancestors. */
  limit?: number | null;
  cursor?: string | null;
  participant?: 'me' | null;
  scope?: 'visible' | 'project' | null;
  /** `'root'`, or a session's id. */
  parent?: string | null;
  startedBy?: 'me' | 'others' | 'automated' | null;
  q?: string | null;
  labels?: readonly string[] | null;
  agent?: string | null;
  /** A user's id. */
  createdBy?: string | null;
  updatedAfter?: string | Date | null;
  /** Only the sessions of one view. Without it, those that the caller has archived are left out. */
  view?: 'archived' | (string & {}) | null;
  spaceId?: string | null;
  group?: string | null;
  teamLead?: string | boolean | null;
}

export interface SessionPage {
  items: Session[];
  /** Only `null` ends a list: an empty page can have a cursor. */
  next_cursor: string | null;
}

export interface StartOptions extends CallOptions {
  /** How long the host may hold its reply for a sandbox that is starting. */
  waitMs?: number;
  /** Reports on a stopped sandbox without waking it. */
  keepStopped?: boolean;
  /** How long ago the person asked for the session. */
  intentAgeMs?: number;
}

export interface StartResult {
  stage: 'provisioning' | 'starting' | 'ready' | 'stopped' | 'failed';
  retriable: boolean;
  agent_name: string;
  sandbox: {
    sandbox_id: string;
    session_id: string;
    project_id: string;
    account_id: string;
    provider: string;
    external_id: string | null;
    base_url: string | null;
    status: string;
    config: Record<string, unknown>;
    metadata: Record<string, unknown>;
    last_used_at: string | null;
    created_at: string;
    updated_at: string;
  } | null;
  runtime_session_id?: string | null;
  opencode_session_id?: string | null;
  runtime_url?: string | null;
  capabilities?: string[];
  reason?: string;
  failure?: { category: string; message: string; retryable: boolean } | null;
}

export interface ReadyRuntime {
  runtimeSessionId: string;
  /** The same as `runtimeSessionId`. */
  opencodeSessionId: string;
  runtimeUrl: string;
  /** The sandbox's `external_id`. */
  sandboxId: string;
}

export interface HealthResult {
  /** 0 when nothing was sent because the sandbox has not been seen ready. */
  status: number;
  ok: boolean;
  /** `body` parsed. When `ok` is false, it is the error's body. */
  health: Health | null;
  body: string;
}

export interface Health {
  status?: string;
  runtimeReady?: boolean;
  boot_error?: string | null;
  capabilities?: string[];
  /** On older daemons, the id alone; absent means OpenCode. */
  harness?: string | HarnessHealth;
  [field: string]: unknown;
}

export interface HarnessHealth {
  id: 'pi' | 'opencode';
  version: string | null;
  state: 'starting' | 'ok' | 'down' | 'error';
  ready: boolean;
  error: string | null;
  session: { id: string | null; required: boolean };
  turn: Record<string, unknown> | null;
  details: Record<string, unknown>;
}

/** A feature that a session's harness may have. */
export type SessionCapability =
  | 'session.attach'
  | 'session.commands'
  | 'session.compact'
  | 'session.config'
  | 'session.fork'
  | 'session.log.v2'
  | 'session.mcp'
  | 'session.rewind'
  | 'session.shell'
  | 'session.steer'
  | 'session.subagents'
  | 'session.todo';

/** A name that is written out must be a `SessionCapability`. One that is any `string` passes. */
export type CapabilityName<Name extends string> = string extends Name
  ? Name
  : Name extends SessionCapability
    ? Name
    : SessionCapability;

/** A tool call that waits for a person's answer. */
export interface PendingPermission {
  /** For `answerPermission`. */
  id: string;
  /** The tool, such as `bash`. */
  permission: string;
  /** What it would be called with. */
  patterns: string[];
  /** What an answer of `always` allows. */
  always: string[];
  metadata: Record<string, unknown>;
  /** Older sandboxes do not say. */
  asked_at?: string;
}
