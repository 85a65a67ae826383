// A client's settings and memory. The Rust side reads and fills these objects: see crates/client/src/state.rs.
import { RemitError } from '../error.js';
import { errorOf, type Fault } from './errors.js';
import { Store } from './store.js';
import type { AccessRemedy, ErrorContext, KortixOptions } from './types/client.js';
import type { Model } from './types/messages.js';

/** The session that was last seen ready or healthy, and its capabilities once a probe has answered. */
export interface ActiveRuntime {
  session?: string;
  capabilities?: readonly string[];
}

export interface ProjectRef {
  connection: Connection;
  projectId: string;
}

export interface SessionRef extends ProjectRef {
  sessionId: string;
  model?: Model | null;
  agent?: string | null;
}

/** The most recent global client, which the top-level functions use, and the hooks when there is no provider. */
export const globalConnection = new Store<Connection | undefined>(undefined);
/** Fed by every global client: StrictMode creates a component's client twice, and keeps the first. */
export const globalRuntime = new Store<ActiveRuntime>({});

const unprompted = new Set<string>();
let connections = 0;

export class Connection {
  /** Tells this client's cache entries from another's. */
  readonly id = ++connections;
  readonly activeRuntime = new Store<ActiveRuntime>({});
  refreshes = new Map<string, Promise<unknown>>();
  readonly running = new Map<string, Promise<unknown>>();
  readonly runtimes = new Map<string, object>();
  readonly daemons = new Map<string, object>();
  readonly unprompted = unprompted;
  readonly settings: Pick<KortixOptions, 'backendUrl' | 'clientVersion' | 'clientSource' | 'credentialHeader'>;
  readonly #callbacks: Pick<KortixOptions, 'getToken' | 'getUserId' | 'fetch' | 'onError' | 'onAccessRemedy'>;
  readonly #runtimeStores = [this.activeRuntime];

  constructor(options: KortixOptions, isGlobal: boolean) {
    if (typeof options?.backendUrl !== 'string' || options.backendUrl.trim() === '') {
      throw new RemitError('invalid-argument', 'backendUrl must be the URL of a Kortix API, including /v1.');
    }
    if (typeof options.getToken !== 'function') {
      throw new RemitError('invalid-argument', 'getToken must be a function that gives the bearer token.');
    }
    const { backendUrl, clientVersion, clientSource, credentialHeader } = options;
    const { getToken, getUserId, fetch, onError, onAccessRemedy } = options;
    this.settings = { backendUrl: backendUrl.trim(), clientVersion, clientSource, credentialHeader };
    this.#callbacks = { getToken, getUserId, fetch, onError, onAccessRemedy };
    if (isGlobal) {
      this.#runtimeStores.push(globalRuntime);
      globalRuntime.set({});
      globalConnection.set(this);
    }
  }

  /** Sends `request` in the form that the `fetch` option is promised: a URL, and plain objects that it can spread. */
  async fetch(url: string, request: Request, init: RequestInit): Promise<Response> {
    const { method, credentials } = request;
    const named = Array.from(request.headers, ([name, value]) => [capitalised(name), value]);
    const body = method === 'GET' ? {} : { body: await request.text() };
    init.signal?.throwIfAborted();
    // Called bare: a browser's `fetch` refuses to run as a method of another object.
    const send = this.#callbacks.fetch ?? fetch;
    return send(url, { method, credentials, ...init, headers: Object.fromEntries(named), ...body });
  }

  async signedIn(): Promise<string | undefined> {
    const { getToken, getUserId } = this.#callbacks;
    const ask = async (source: unknown) => (typeof source === 'function' ? source() : source);
    const names = await Promise.all([getToken.identityKey, getUserId].map((source) => ask(source).catch(() => null)));
    const known = names.filter((name) => typeof name === 'string' || typeof name === 'number');
    return known.length > 0 ? JSON.stringify(known) : undefined;
  }

  async getToken(): Promise<unknown> {
    return this.#callbacks.getToken();
  }

  async invalidate(token: string): Promise<unknown> {
    return this.#callbacks.getToken.invalidate?.(token);
  }

  report(fault: Fault, context: ErrorContext): void {
    this.#callbacks.onError?.(errorOf(fault) as Error, context);
  }

  accessRemedy(code: AccessRemedy): void {
    this.#callbacks.onAccessRemedy?.(code);
  }

  sessionReady(session: string): void {
    for (const store of this.#runtimeStores) if (store.get().session !== session) store.set({ session });
  }

  sessionProbed(session: string, capabilities: string[] | undefined): void {
    for (const store of this.#runtimeStores) store.set({ session, capabilities });
  }
}

export function required(connection: Connection | undefined): Connection {
  if (connection) return connection;
  throw new RemitError('no-client', 'There is no client yet. Call createKortix first, without { global: false }.');
}

function capitalised(header: string): string {
  return header.replace(/\b[a-z]/g, (letter) => letter.toUpperCase());
}
