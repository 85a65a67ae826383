import { RemitError } from '../error.js';
import type { Glue } from '../generated/core.js';
import type { WasmModule } from '../wasm/module.js';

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
  readonly #texts: Map<string, string | null>;
  readonly #manifest: string | undefined;
  #opened: Opened | undefined;
  #disposed = false;

  constructor(core: Core, texts: Map<string, string | null>, manifest: string | undefined) {
    this.core = core;
    this.#texts = texts;
    this.#manifest = manifest;
    this.call(() => {});
  }

  get texts(): ReadonlyMap<string, string | null> {
    this.#checkOpen();
    return this.#texts;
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
    for (const [path, text] of this.#texts) glue.setFile(id, path, text);
    this.#opened = { core: this.core, glue, id };
    unreachable.unregister(this);
    unreachable.register(this, this.#opened, this);
    return id;
  }

  set(path: string, text: string | null): void {
    this.call((glue, id) => glue.setFile(id, path, text));
    this.#texts.set(path, text);
  }

  delete(path: string): void {
    this.call((glue, id) => glue.deleteFile(id, path));
    this.#texts.delete(path);
  }

  dispose(): void {
    const opened = this.#opened;
    this.#disposed = true;
    this.#opened = undefined;
    this.#texts.clear();
    unreachable.unregister(this);
    if (opened) close(opened);
  }

  #checkOpen(): void {
    if (this.#disposed) throw new RemitError('disposed', 'This project has been disposed. Open it again.');
  }
}
