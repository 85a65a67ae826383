import { RemitError } from '../error.js';
import type { HostEvent, HostMember, HostNotification, HostSettings } from '../generated/host.js';
import { Agents, type HostPromptHandler } from './agents.js';
import { Engine, type Files } from './engine.js';
import { fetchFrom } from './fetch.js';
import { createMemoryHostStore, type HostStore } from './store.js';

export interface HostOptions extends HostSettings {
  /** The project, which supplies the agents and their grants. */
  files: Files;
  members: HostMember[];
  /** Plays the agents. Without it, prompts are delivered and nobody replies. */
  onPrompt?: HostPromptHandler | undefined;
  /** Memory by default. */
  store?: HostStore | undefined;
  /** The time in milliseconds. `Date.now` by default. */
  now?: (() => number) | undefined;
}

/** A local stand-in for Kortix, with one project. Its functions need no `this`. */
export interface Host {
  readonly projectId: string;
  /** Answers any URL whose path begins with `/v1/`. */
  readonly fetch: typeof fetch;
  /** A member's own token. */
  token(email: string): string;
  /** The token that a session's sandbox would hold. Whoever sends it acts as that session's agent. */
  sessionToken(sessionId: string): string;
  /** What Kortix would have pushed to the people in conversations, oldest first. */
  notifications(): HostNotification[];
  /** Replaces the project's files. Sessions that exist get the new grants at once. */
  setFiles(files: Files): void;
  /**
   * What `git push` would do: one commit, in which `null` deletes a file. A new branch starts from `main`, and a
   * session's is named by its id. It gives the commit's id.
   */
  push(branch: string, changes: Files): string;
  /** Calls `listener` after each change, until the function that it returns is called. */
  subscribe(listener: () => void): () => void;
  /** Resolves when no agent is at work and no prompt waits for one. */
  settled(): Promise<void>;
  /** Aborts the turns in progress and closes the store. */
  close(): void;
}

/** Starts a host, on what its store holds if it holds anything. */
export async function createHost(options: HostOptions): Promise<Host> {
  return openHost(options).host;
}

/** As `createHost`, with the inner workings that the `serve` command reports on. */
export function openHost(options: HostOptions, onEvent?: (event: HostEvent) => void): { host: Host; engine: Engine } {
  checkOptions(options);
  const { files, onPrompt, store = createMemoryHostStore(), now = () => Date.now(), ...settings } = options;
  const listeners = new Set<() => void>();
  // Later and one by one, so that a listener can neither re-enter a request nor fail it.
  const announce = () => {
    for (const listener of listeners) queueMicrotask(() => listeners.has(listener) && listener());
  };
  const engine: Engine = new Engine({
    files,
    settings,
    store,
    now,
    runningTurns: () => agents?.running(),
    onChange(events) {
      for (const event of events) {
        agents?.react(event);
        onEvent?.(event);
      }
      announce();
    },
  });
  const agents = onPrompt && new Agents(engine, onPrompt);

  const host: Host = {
    projectId: engine.run((core) => core.projectId()),
    fetch: fetchFrom(engine),
    token: (email) =>
      engine.run((core) => core.memberToken(String(email))) ?? refuse('unknown-member', `${email} is not a member.`),
    sessionToken: (id) =>
      engine.run((core) => core.sessionToken(String(id))) ?? refuse('unknown-session', `There is no session ${id}.`),
    notifications: () => engine.run((core) => core.notifications()),
    setFiles(files) {
      engine.giveFiles(files, 'setFiles');
      announce();
    },
    push: (branch, changes) => engine.push(branch, changes),
    subscribe(listener) {
      const subscription = () => listener();
      listeners.add(subscription);
      return () => void listeners.delete(subscription);
    },
    settled: async () => agents?.settled(),
    close() {
      engine.close();
      agents?.abortAll();
    },
  };
  return { host, engine };
}

/** Checks what Rust never sees. */
function checkOptions(options: HostOptions): void {
  const wrong = (message: string) => refuse('invalid-argument', message);
  if (!Array.isArray(options?.members)) wrong('createHost needs `files`, and a list of `members`.');
  for (const name of ['onPrompt', 'now'] as const) {
    if (options[name] !== undefined && typeof options[name] !== 'function') wrong(`\`${name}\` must be a function.`);
  }
  const { store } = options;
  if (store !== undefined && (typeof store?.load !== 'function' || typeof store.write !== 'function')) {
    wrong('`store` must have the methods `load` and `write`.');
  }
}

function refuse(code: string, message: string): never {
  throw new RemitError(code, message);
}
