import { RemitError } from '../error.js';
import type { Glue } from '../generated/core.js';
import type { WasmModule } from '../wasm/module.js';
import type { Content } from './content-ids.js';

export type Core = WasmModule<Glue>;

/** A project inside one instance of the module. */
interface Opened {
  core: Core;
  glue: Glue;
  id: number;
}

function close({ core, glue, id }: Opened): void {
  if (core.isLive(glue)) core.call(() => glue.close(id));
}

function setFile(glue: Glue, project: number, path: string, { text, id, link }: Content): void {
  glue.setFile(project, path, text, id);
  if (link !== undefined) glue.markLink(project, path, link);
}

const unreachable = new FinalizationRegistry(close);

/**
 * No argument has a higher limit than a file's, so the rules refuse this much, and the rest is never copied. It is not
 * for files themselves: a review compares code whole, and the limit is on a Markdown file's frontmatter alone.
 */
export function clip(glue: Glue, text: string): string {
  const limit = glue.maxFileBytes();
  return text.length > limit ? text.slice(0, limit + 1) : text;
}

/** A project's texts, and their copy in the module, which is made again from them after a trap. */
export class Handle {
  readonly core: Core;
  readonly #contents: Map<string, Content>;
  readonly #manifest: string | undefined;
  #opened: Opened | undefined;
  #disposed = false;
  /** The contents at the first snapshot, and each file that has changed since. */
  #history: { first: Map<string, Content>; changed: Map<string, Content | undefined> } | undefined;

  constructor(core: Core, contents: Map<string, Content>, manifest: string | undefined) {
    this.core = core;
    this.#contents = contents;
    this.#manifest = manifest;
    this.call(() => {});
  }

  get contents(): ReadonlyMap<string, Content> {
    this.#checkOpen();
    return this.#contents;
  }

  /** Runs `use`, which should do nothing but call the bindings. */
  call<T>(use: (glue: Glue, id: number) => T): T {
    return this.core.call((glue) => use(glue, this.idIn(glue)));
  }

  /** The project's number in the live instance. */
  idIn(glue: Glue): number {
    if (this.#opened?.glue === glue) return this.#opened.id;
    this.#checkOpen();
    const id = glue.open(this.#manifest);
    for (const [path, content] of this.#contents) setFile(glue, id, path, content);
    this.#opened = { core: this.core, glue, id };
    unreachable.unregister(this);
    unreachable.register(this, this.#opened, this);
    return id;
  }

  set(path: string, { text, id, link = this.#contents.get(path)?.link }: Content): void {
    const content = { text, id, link };
    this.call((glue, id) => setFile(glue, id, path, content));
    this.#contents.set(path, content);
    this.#history?.changed.set(path, content);
  }

  delete(path: string): void {
    this.call((glue, id) => glue.deleteFile(id, path));
    this.#contents.delete(path);
    this.#history?.changed.set(path, undefined);
  }

  /** A way to get the present contents later. After the first, taking one costs only as much as has changed. */
  snapshot(): () => Map<string, Content> {
    this.#history ??= { first: new Map(this.contents), changed: new Map() };
    const [first, changed] = [this.#history.first, [...this.#history.changed]];
    return () => {
      const contents = new Map(first);
      for (const [path, content] of changed) {
        if (content) contents.set(path, content);
        else contents.delete(path);
      }
      return contents;
    };
  }

  dispose(): void {
    const opened = this.#opened;
    this.#disposed = true;
    this.#opened = undefined;
    this.#contents.clear();
    this.#history = undefined;
    unreachable.unregister(this);
    if (opened) close(opened);
  }

  #checkOpen(): void {
    if (this.#disposed) throw new RemitError('disposed', 'This project has been disposed. Open it again.');
  }
}
