import type { SessionRef } from './connection.js';
import type { CommitResult } from './types/change-requests.js';
import type { CallOptions } from './types/client.js';
import type { AuditOptions, LogExport, LogOptions, LogPage, SessionAudit } from './types/log.js';
import type {
  AuthoredMessage,
  MessageOptions,
  Model,
  PromptInput,
  PromptReceipt,
  QueuedPrompt,
  RuntimeMessage,
  RuntimeMessagesOptions,
  SendOptions,
  SessionMessageAuthors,
  Transcript,
  TranscriptOptions,
} from './types/messages.js';
import type {
  HealthResult,
  PendingPermission,
  ReadyRuntime,
  Session,
  StartOptions,
  StartResult,
  UpdateSessionInput,
} from './types/sessions.js';
import { request } from './wasm.js';

export interface SessionHandle {
  get(options?: CallOptions): Promise<Session>;
  update(input: UpdateSessionInput, options?: CallOptions): Promise<Session>;

  /** Posts `text` in one request. It neither wakes nor reads the session first; the host wakes it to deliver. */
  message(text: string, options?: MessageOptions): Promise<PromptReceipt>;
  /** Waits for the sandbox, then posts `text` for the session's agent and model, or those chosen. */
  send(text: string, options?: SendOptions): Promise<PromptReceipt>;
  /** Chooses the model for this handle's `send`. */
  setModel(model: Model | null | undefined): void;
  /** Chooses the agent for this handle's `send`. */
  setAgent(agent: string | null | undefined): void;
  prompts: {
    create(input: PromptInput, options?: CallOptions): Promise<PromptReceipt>;
    /** The prompts not yet delivered, oldest first. */
    list(options?: CallOptions): Promise<{ prompts: QueuedPrompt[]; observed_at: string }>;
  };

  /** A page of what was said and done, with each tool call's input. It wakes nothing. */
  log(options?: LogOptions): Promise<LogPage>;
  /** Every page of every thread. A subagent that ran as a session of its own has a log of its own. */
  exportLog(options?: CallOptions): Promise<LogExport>;
  /** Its connector calls and its requests to the Kortix API. */
  audit(limit?: number, options?: AuditOptions): Promise<SessionAudit>;
  /** The newest messages. It works while the sandbox is stopped, and wakes nothing. */
  transcript(options?: TranscriptOptions): Promise<Transcript>;
  messageAuthors(options?: CallOptions): Promise<SessionMessageAuthors>;
  /** The newest 500 messages in full, or `limit` of them, each with its author and without its header. */
  conversation(options?: CallOptions & { limit?: number }): Promise<Transcript<AuthoredMessage>>;

  /** Creates or wakes the sandbox. `null` means that there was no answer, and that asking again may help. */
  start(options?: number | StartOptions): Promise<StartResult | null>;
  /** Calls `start` until the sandbox is ready, for 3 minutes unless told otherwise. */
  ensureReady(options?: { readyTimeoutMs?: number; signal?: AbortSignal }): Promise<ReadyRuntime>;
  /** Resolves for every status. It sends nothing until this client has seen the sandbox ready. */
  health(init?: RequestInit): Promise<HealthResult>;
  /** The harness's own messages, oldest first. It wakes the sandbox; prefer `transcript`. */
  messages(options?: RuntimeMessagesOptions): Promise<{ messages: RuntimeMessage[]; hasMore: boolean }>;
  /** The tool calls that wait for `answerPermission`. It wakes the sandbox. */
  pendingPermissions(options?: CallOptions): Promise<PendingPermission[]>;
  /** Answers the agent's request to use a tool. `always` lasts for the rest of the session. */
  answerPermission(
    requestId: string,
    reply: 'once' | 'always' | 'reject',
    message?: string,
    options?: CallOptions,
  ): Promise<void>;
  /** Commits the sandbox's changes and pushes the session's branch, so that a change request can be opened. */
  commit(input?: { message?: string }, options?: CallOptions): Promise<CommitResult>;
}

export function sessionHandle(session: SessionRef): SessionHandle {
  return {
    get: (options) => request((glue) => glue.getSession(session, options)),
    update: (input, options) => request((glue) => glue.updateSession(session, input, options)),
    message: (text, options) => request((glue) => glue.message(session, text, options)),
    send: (text, options) => request((glue) => glue.send(session, text, options)),
    setModel(model) {
      session.model = model;
    },
    setAgent(agent) {
      session.agent = agent;
    },
    prompts: {
      create: (input, options) => request((glue) => glue.createPrompt(session, input, options)),
      list: (options) => request((glue) => glue.listPrompts(session, options)),
    },
    log: (options) => request((glue) => glue.logPage(session, options)),
    exportLog: (options) => request((glue) => glue.exportLog(session, options)),
    audit: (limit, options) => request((glue) => glue.audit(session, limit, options)),
    transcript: (options) => request((glue) => glue.transcript(session, options)),
    messageAuthors: (options) => request((glue) => glue.messageAuthors(session, options)),
    conversation: (options) => request((glue) => glue.conversation(session, options)),
    start: (options) => request((glue) => glue.start(session, options)),
    ensureReady: (options) => request((glue) => glue.ensureReady(session, options)),
    health: (init) => request((glue) => glue.health(session, init)),
    messages: (options) => request((glue) => glue.messages(session, options)),
    pendingPermissions: (options) => request((glue) => glue.pendingPermissions(session, options)),
    answerPermission: (id, reply, message, options) =>
      request((glue) => glue.answerPermission(session, id, reply, message, options)),
    commit: (input, options) => request((glue) => glue.commitSession(session, input, options)),
  };
}
