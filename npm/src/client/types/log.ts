import type { CallOptions } from './client.js';

export interface LogOptions extends CallOptions {
  /** A `thread_id`; the root thread unless given. */
  thread?: string;
  /** The newest 1 to 500 messages; 40 unless given. */
  limit?: number;
  /** Only messages with a lower `seq`. */
  beforeSeq?: number;
  /** Asks a running sandbox, since the stored log can lag by a turn. It wakes nothing. */
  live?: boolean;
}

export interface LogPage {
  source: 'store' | 'box';
  /** `null` while nothing is stored. */
  thread_id: string | null;
  /** Ask again with the first message's `seq` as `beforeSeq`. A short page is not the end. */
  has_more: boolean;
  session: LogSession;
  threads: LogThread[];
  /** Oldest first. */
  messages: LogMessage[];
}

/** A whole log, as `kortix sessions log --json` prints it. */
export interface LogExport extends LogSession {
  schema: 'kortix.session/2';
  source: 'log';
  threads: (LogThread & { messages: LogMessage[]; has_more: false })[];
}

export interface LogSession {
  session_id?: string;
  selection?: { agent: string | null; model: unknown };
  harness?: { current: string; history: unknown[] };
  pending?: {
    questions: unknown[];
    permissions: {
      id: string;
      thread_id: string;
      call_id?: string;
      asked_at: string;
      payload: { permission: string; patterns: string[]; always: string[]; metadata: Record<string, unknown> };
    }[];
  };
  /** `partial`: some of the calls' inputs are lost. */
  restore_grade?: string;
}

export interface LogThread {
  thread_id: string;
  parent_thread_id: string | null;
  spawned_by: { message_id: string; call_id: string } | null;
  agent: string | null;
  title: string | null;
}

export interface LogMessage {
  message_id: string;
  thread_id: string;
  seq: number;
  role: 'user' | 'assistant' | 'system';
  /** Only `turn` is conversation. */
  kind: 'turn' | 'compaction' | 'context';
  status: 'streaming' | 'complete' | 'error' | 'aborted' | 'interrupted';
  /** False once the model no longer sees it. Its calls may still have run. */
  in_context: boolean;
  agent?: string;
  reply_to: string | null;
  error: { code: string; message: string } | null;
  created_at: string;
  completed_at: string | null;
  producer: { harness: string };
  blocks: LogBlock[];
}

export type LogBlock = { id: string } & (
  | { type: 'text'; text: string; synthetic?: boolean; ref?: string }
  | { type: 'attachment'; mime: string; name?: string }
  | {
      type: 'tool_call';
      call_id: string;
      name: string;
      /** As the model gave it, so it may be malformed. */
      input: unknown;
      status: 'pending' | 'running' | 'complete' | 'error';
      result?: { content: { type: string; text?: string }[]; is_error: boolean; details?: unknown };
    }
  | { type: 'reasoning' | 'compaction' | 'subtask' | 'step' | 'harness' }
);

export interface AuditOptions extends CallOptions {
  cursor?: string;
  includeEvents?: boolean;
}

export interface SessionAudit {
  session_id: string;
  agent: string | null;
  /** If false, `events` is empty and `actions` has only open approvals, so an empty reply proves nothing. */
  audit_access: boolean;
  count: number;
  /** Requests to the Kortix API. The cursor pages these alone. */
  events: { event_id: string; occurred_at: string; action: string; outcome: string | null; [field: string]: unknown }[];
  next_cursor: string | null;
  /** Connector calls, newest first. */
  actions: { execution_id: string; connector: string; action: string; status: string; [field: string]: unknown }[];
}

export interface ToolCallsOptions extends CallOptions {
  sessionId?: string;
  agent?: string;
  connector?: string;
  surface?: string;
  status?: ConnectorCallRecord['status'];
  refusalReason?: string;
  since?: string | Date;
  until?: string | Date;
  cursor?: string;
  /** 1 to 200; 50 unless given. */
  limit?: number;
}

export interface ConnectorCallRecord {
  execution_id: string;
  /** `<connector>.<action>`, which is what a policy matches. */
  action_path: string;
  connector: string;
  status: 'ok' | 'error' | 'denied' | 'pending_approval' | 'expired' | 'approved';
  risk: 'read' | 'write' | 'destructive' | null;
  /** Where it stopped. */
  phase: string | null;
  refusal_reason: string | null;
  session_id: string | null;
  agent_slug: string | null;
  created_at: string;
}
