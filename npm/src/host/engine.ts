import { checkFile, checkRecord, checkString } from '../core/arguments.js';
import { RemitError } from '../error.js';
import type { Glue, HostCore, HostEvent, HostRecord, HostSettings } from '../generated/host.js';
import { describeThrown } from '../to-text.js';
import { hostModule } from '../wasm/host.js';
import type { HostStore } from './store.js';

export type Files = Record<string, string | null>;

interface EngineOptions {
  files: Files;
  settings: HostSettings;
  store: HostStore;
  now(): number;
  /** The turns that are being played, or `undefined` when nobody plays the agents. */
  runningTurns(): string[] | undefined;
  /** Called once a change is stored. */
  onChange(events: HostEvent[]): void;
}

/**
 * Runs the host's rules and stores what they change.
 *
 * The store is the truth, and the state in WebAssembly is a copy of it. After a trap or a failed write the copy is
 * thrown away and loaded again, so nothing acknowledged is lost and nothing refused lingers.
 */
export class Engine {
  readonly #options: EngineOptions;
  #loaded: { core: HostCore; glue: Glue } | undefined;
  #closed = false;

  constructor(options: EngineOptions) {
    this.#options = { ...options, files: copyFiles(options.files) };
  }

  /** Calls `use`, which should do nothing but call the core, and returns once its changes are stored. */
  run<T>(use: (core: HostCore, now: number) => T): T {
    if (this.#closed) throw new RemitError('host-closed', 'This host has been closed.');
    const now = this.#options.now();
    if (!Number.isFinite(now)) throw new RemitError('invalid-argument', '`now` must return milliseconds as a number.');
    const core = this.#loaded && hostModule.isLive(this.#loaded.glue) ? this.#loaded.core : this.#load(now);
    const result = hostModule.call(() => use(core, now));
    const { writes, events } = hostModule.call(() => core.takeEffects());
    if (writes.length > 0) this.#write(writes);
    if (writes.length > 0 || events.length > 0) this.#options.onChange(events);
    return result;
  }

  /** `followFiles` keeps what was saved to a file that is given unchanged. */
  giveFiles(files: Files, how: 'setFiles' | 'followFiles'): void {
    const copy = copyFiles(files);
    this.run((core) => core[how](copy));
    this.#options.files = copy;
  }

  push(branch: string, changes: Files): string {
    checkString(branch, 'branch');
    const copy = copyFiles(changes);
    return this.run((core) => core.push(branch, copy));
  }

  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    this.#unload();
    this.#options.store.close?.();
  }

  #load(now: number): HostCore {
    const { files, settings, store, runningTurns } = this.#options;
    const records = [...store.load()];
    if (records.some((record) => typeof record?.key !== 'string' || typeof record.value !== 'string')) {
      throw new RemitError('store-damaged', "The host's store must load records whose key and value are strings.");
    }
    const keys = records.map((record) => record.key);
    const values = records.map((record) => record.value);
    const running = runningTurns();
    this.#loaded = hostModule.call((glue) => {
      const core = new glue.HostCore(files, settings, keys, values, now);
      core.resume(running !== undefined, running ?? []);
      return { core, glue };
    });
    // A later load must not see what the caller has done to its objects since.
    this.#options.settings = JSON.parse(JSON.stringify(settings));
    return this.#loaded.core;
  }

  #write(records: HostRecord[]): void {
    try {
      const result: unknown = this.#options.store.write(records);
      if (result instanceof Promise) throw new Error('`write` returned a promise, and a store must be synchronous');
    } catch (cause) {
      this.#unload();
      throw new RemitError('store-unavailable', `The host could not store a change: ${describeThrown(cause)}`, {
        cause,
      });
    }
  }

  #unload(): void {
    if (this.#loaded && hostModule.isLive(this.#loaded.glue)) this.#loaded.core.free();
    this.#loaded = undefined;
  }
}

function copyFiles(files: Files): Files {
  checkRecord(files, 'files');
  for (const [path, text] of Object.entries(files)) checkFile(path, text);
  return { ...files };
}
