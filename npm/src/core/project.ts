import { checkFile, checkOptions, checkPath, checkRecord, checkString, invalidArgument } from './arguments.js';
import { type Core, Handle } from './handle.js';
import type { CheckOptions, Files, OpenOptions, Report } from './types.js';

/** A project under editing. Every answer is for its present text. */
export class Project {
  readonly #handle: Handle;
  readonly #listeners = new Set<() => void>();
  #version = 0;

  /** @internal */
  constructor(core: Core, files: Readonly<Files>, options: OpenOptions = {}) {
    checkRecord(files, 'files');
    checkOptions(options, { manifest: 'string' });
    if (options.manifest !== undefined) checkPath(options.manifest, 'options.manifest');
    const texts = new Map(Object.entries(files));
    for (const [path, text] of texts) checkFile(path, text);
    this.#handle = new Handle(core, texts, options.manifest);
  }

  /** Grows with each change. */
  get version(): number {
    return this.#version;
  }

  /** Where the manifest is, or where it should be if there is none. */
  get manifestPath(): string {
    return this.#handle.call((glue, id) => glue.manifestPath(id));
  }

  /** A file's text: `null` if it is not loaded, and `undefined` if there is no such file. */
  get(path: string): string | null | undefined {
    checkString(path, 'path');
    return this.#handle.texts.get(path);
  }

  /** A copy of every file. */
  files(): Files {
    return Object.fromEntries(this.#handle.texts);
  }

  /** Adds or changes a file, and parses no other again. `null` says that it exists and is not loaded. */
  set(path: string, text: string | null): void {
    checkFile(path, text);
    if (this.get(path) === text) return;
    this.#handle.set(path, text);
    this.#changed();
  }

  delete(path: string): void {
    if (this.get(path) === undefined) return;
    this.#handle.delete(path);
    this.#changed();
  }

  /** Calls `listener` after each change, until the function that it returns is called. It needs no `this`. */
  readonly subscribe = (listener: () => void): (() => void) => {
    if (typeof listener !== 'function') throw invalidArgument('listener', 'a function', listener);
    const subscription = () => listener();
    this.#listeners.add(subscription);
    return () => {
      this.#listeners.delete(subscription);
    };
  };

  /** The files that must be read and are still `null`. Load them and ask again, since they may name more. */
  needs(): string[] {
    return this.#handle.call((glue, id) => glue.needs(id));
  }

  /** Kortix's verdict on the project, with advice and fixes. */
  validate(options: CheckOptions = {}): Report {
    checkOptions(options, CHECK_OPTIONS);
    const { strict = false, skipDockerfiles = false, repository } = options;
    return this.#handle.call((glue, id) => glue.validate(id, { strict, skipDockerfiles, repository }));
  }

  /** Frees the project's memory now. Garbage collection does so too, but never inside a synchronous loop. */
  dispose(): void {
    this.#listeners.clear();
    this.#handle.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #changed(): void {
    this.#version += 1;
    for (const listener of [...this.#listeners]) listener();
  }
}

const CHECK_OPTIONS = { strict: 'boolean', skipDockerfiles: 'boolean', repository: 'object' };
