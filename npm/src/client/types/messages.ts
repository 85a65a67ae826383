import type { CallOptions } from './client.js';

export interface Model {
  providerID: string;
  modelID: string;
}

export type PromptPart = { type: 'text'; text: string } | { type: 'file' | 'agent'; [field: string]: unknown };

export interface PromptInput {
  /** The host stores one prompt for each value, so a call with the same one is safe to repeat. */
  clientMessageId: string;
  /** From `mintWireMessageId`. */
  messageId: string;
  parts: PromptPart[];
  overrides?: { agent?: string; model?: Model; variant?: string; directory?: string };
  remintOnDelivery?: boolean;
  clientSentAtMs?: number;
  placement?: 'transcript' | 'composer';
  /** Today's Kortix ignores it: a prompt joins the turn that is running. */
  delivery?: 'steer' | 'queue' | 'interrupt';
}

export interface MessageOptions extends CallOptions {
  /** Pass the same value when trying again after a failure, and the message is stored only once. */
  clientMessageId?: string;
}

export interface SendOptions extends MessageOptions {
  model?: Model;
  agent?: string;
  readyTimeoutMs?: number;
}

export type PromptState = 'queued' | 'delivering' | 'waiting' | 'failed';

/** The prompt is stored. The agent may not have read it yet. */
export interface PromptReceipt {
  prompt_id: string;
  state: PromptState;
  /** It can still change on delivery. */
  message_id: string;
  deduped: boolean;
  observed_at: string;
}

export interface QueuedPrompt {
  prompt_id: string;
  client_message_id: string;
  message_id: string;
  wire_message_id: string;
  client_sent_at_ms: number | null;
  state: PromptState;
  reason: string | null;
  text: string;
  attempts: number;
  last_error: string | null;
  attachments: unknown[];
  no_reply: boolean;
  created_at: string;
  available_at: string;
}

export interface TranscriptOptions extends CallOptions {
  /** The newest 1 to 500 messages; 40 unless given. */
  limit?: number;
  /** The longest compact text, 80 to 5000; 700 unless given. */
  chars?: number;
  /** `compact`, the default, puts each text on one line. */
  detail?: 'compact' | 'full';
}

export interface Transcript<Message = TranscriptMessage> {
  available: boolean;
  reason: string | null;
  source: 'live' | 'mirror' | 'none';
  /** Whether this is the whole conversation. */
  complete: boolean;
  captured_at: string | null;
  runtime_session_id?: string | null;
  opencode_session_id?: string | null;
  message_count: number;
  /** Oldest first. */
  messages: Message[];
}

export interface TranscriptMessage {
  id: string | null;
  parent_id: string | null;
  role: 'user' | 'assistant';
  created: string | null;
  completed: string | null;
  /** With its header, if it has one. */
  text: string;
  tools: { tool: string; status: string; input?: string; output?: string }[];
  files: { filename: string; mime: string }[];
  reasoning_omitted: boolean;
  error: { name?: string; message?: string } | null;
}

export type Author =
  | { kind: 'member'; user_id: string; name: string; email: string | null; avatar_url?: string | null }
  | { kind: 'session'; session_id: string; name: string; agent?: string };

export interface SessionMessageAuthors {
  /** By message id. */
  authors: Record<string, Author>;
  /** The parent session, when it gave this one its first prompt. */
  initial_author: Author | null;
  /** Who stopped the turn that a message began. Only later hosts send it. */
  stops?: Record<string, Author>;
}

/** What the first line of a message claims. Anyone can type one, so it is no proof of who wrote the message. */
export interface MessageHeader {
  kind: 'ask' | 'message';
  sender: { kind: 'session'; session_id: string; title: string } | { kind: 'person'; name: string; email: string };
  to: { name: string; email: string }[];
  /** What follows the header's line, trimmed. */
  body: string;
}

export interface AuthoredMessage extends TranscriptMessage {
  /** From the host's records. `null` for the agent's messages, and for a first prompt that a person gave. */
  author: Author | null;
  header: MessageHeader | null;
  /** `text` without its header. */
  body: string;
}

export interface RuntimeMessagesOptions {
  limit?: number;
  /** A message's id: give those older than it. */
  before?: string;
  conversationId?: string;
  signal?: AbortSignal;
}

/** A message as the harness stores it. */
export interface RuntimeMessage {
  info: { id: string; role: 'user' | 'assistant'; sessionID: string; time: { created: number; completed?: number } };
  parts: { type: string; text?: string; [field: string]: unknown }[];
}
