import { createKortix, type Kortix } from '../client/index.js';
import type {
  HostAuthor,
  HostEvent,
  HostMessage,
  HostPermissionAnswer,
  HostPermissionRequest,
  HostToolCall,
  HostTurnStart,
} from '../generated/host.js';
import { describeThrown } from '../to-text.js';
import type { Engine } from './engine.js';
import { fetchFrom } from './fetch.js';

/** What an agent is given when a prompt reaches it. */
export interface HostTurn {
  projectId: string;
  sessionId: string;
  /** The session that created this one. A conversation's agent sends the answer there. */
  parentSessionId: string | null;
  /** The agent to play. */
  agent: string;
  /** The prompt, with its header. */
  text: string;
  /** Who sent it, from the host's records. */
  author: HostAuthor | null;
  /** What the agent has not seen yet, ending with the prompt. A conversation's first turn also has the question. */
  messages: HostMessage[];
  /** A client that holds the session's token, and so may do what the agent may. */
  kortix: Kortix;
  /** Aborted when the session is stopped or deleted, or the host is closed. */
  signal: AbortSignal;
  /** Waits until someone calls `answerPermission`. Rejects if the turn is aborted first. */
  askPermission(request: HostPermissionRequest): Promise<HostPermissionAnswer>;
}

/**
 * The agent's message, if it has one. `question` notifies a conversation's people that it asks them something, and
 * `calls` go in the session's log as the tool calls that it made.
 */
export type HostTurnResult = string | { text: string; question?: boolean; calls?: HostToolCall[] } | undefined;

// biome-ignore lint/suspicious/noConfusingVoidType: a handler with no `return` must fit
export type HostPromptHandler = (turn: HostTurn) => HostTurnResult | void | Promise<HostTurnResult | void>;

/** Plays the agents: calls `onPrompt` for each turn, and hands the outcome back to the host. */
export class Agents {
  readonly #engine: Engine;
  readonly #onPrompt: HostPromptHandler;
  readonly #turns = new Map<string, { controller: AbortController; done: Promise<void> }>();
  /** Who waits for the answer to a permission request, by the request's id. */
  readonly #answers = new Map<string, (answer: HostPermissionAnswer) => void>();

  constructor(engine: Engine, onPrompt: HostPromptHandler) {
    this.#engine = engine;
    this.#onPrompt = onPrompt;
  }

  running(): string[] {
    return [...this.#turns.keys()];
  }

  react(event: HostEvent): void {
    if (event.type === 'turnStarted') this.#start(event.turn);
    if (event.type === 'turnAborted') this.#turns.get(event.id)?.controller.abort();
    // An answer can come from the very call that asks, before the asker knows the id.
    if (event.type === 'permissionAnswered') queueMicrotask(() => this.#answers.get(event.id)?.(event.answer));
  }

  async settled(): Promise<void> {
    while (this.#turns.size > 0) await Promise.all([...this.#turns.values()].map((turn) => turn.done));
  }

  abortAll(): void {
    for (const { controller } of this.#turns.values()) controller.abort();
  }

  #start(turn: HostTurnStart): void {
    const controller = new AbortController();
    const aborted = new Promise<void>((resolve) => controller.signal.addEventListener('abort', () => resolve()));
    const done = Promise.race([this.#play(turn, controller.signal), aborted]).then(() => {
      this.#turns.delete(turn.id);
    });
    this.#turns.set(turn.id, { controller, done });
  }

  async #play(turn: HostTurnStart, signal: AbortSignal): Promise<void> {
    // A new task, so that the sender gets its reply first, and two agents that answer each other cannot hang a page.
    await new Promise((resolve) => setTimeout(resolve));
    if (signal.aborted) return;
    const outcome = await this.#outcome(turn, signal);
    try {
      this.#engine.run((core, now) => core.finishTurn(turn.sessionId, turn.id, outcome, now));
    } catch {
      // No caller waits for this. The host's next load records the turn as cut off, and goes on with the queue.
    }
  }

  async #outcome(
    turn: HostTurnStart,
    signal: AbortSignal,
  ): Promise<{ text?: string; calls?: string; question?: boolean; error?: string }> {
    const { sessionId, parentSessionId, agent, text, messages, token } = turn;
    try {
      const options = {
        backendUrl: 'http://localhost/v1',
        fetch: fetchFrom(this.#engine),
        getToken: async () => token,
      };
      const result = await this.#onPrompt({
        projectId: this.#engine.run((core) => core.projectId()),
        sessionId,
        parentSessionId,
        agent,
        text,
        author: messages.at(-1)?.author ?? null,
        messages,
        kortix: createKortix(options, { global: false }),
        signal,
        askPermission: (request) => this.#askPermission(turn, request, signal),
      });
      if (typeof result === 'string') return { text: result };
      if (!result) return {};
      return { text: result.text, calls: JSON.stringify(result.calls), question: result.question === true };
    } catch (error) {
      return { error: describeThrown(error) };
    }
  }

  #askPermission(turn: HostTurnStart, request: HostPermissionRequest, signal: AbortSignal) {
    return new Promise<HostPermissionAnswer>((resolve, reject) => {
      signal.throwIfAborted();
      const id = this.#engine.run((core, now) => core.askPermission(turn.sessionId, turn.id, request, now));
      if (id === undefined) throw new DOMException('The turn is over.', 'AbortError');
      const abort = () => {
        this.#answers.delete(id);
        reject(signal.reason);
      };
      signal.addEventListener('abort', abort);
      this.#answers.set(id, (answer) => {
        this.#answers.delete(id);
        signal.removeEventListener('abort', abort);
        resolve(answer);
      });
    });
  }
}
