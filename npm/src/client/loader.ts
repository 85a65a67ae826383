// Puts a host's files in a `Project`. A `Project` reports an absent agent file as missing, and its agent as running
// without rules, so such a file is left out only where the host has shown that it does not exist.
import { RemitError } from '../error.js';
import { ApiError } from './errors.js';
import { type Listing, READS_AT_ONCE, type Repository, type Withheld } from './repository.js';
import type { Fillable, FillResult } from './types/projects.js';

/** One version of a project's files. */
export interface Source {
  list(folders?: string[]): Promise<Listing>;
  read(path: string): Promise<{ content: string; revision?: string } | Withheld>;
  /** Stands for a file's content, so that a review need not read it. */
  idOf?(path: string): string;
  /** The host's own reading of the project, for a viewer who cannot list it all. */
  summary?(): Promise<{ manifest: string | null; paths: string[] }>;
}

/** The latest loader of each project. */
const loaders = new WeakMap<Fillable, Loader>();

export class Loader {
  readonly ref: string | undefined;
  readonly #target: Fillable;
  /** What this loader, and those before it, put in the project. */
  readonly #paths: Set<string>;

  static of(target: Fillable): Loader | undefined {
    return loaders.get(target);
  }

  constructor(target: Fillable, ref: string | undefined) {
    checkProject(target);
    const earlier = loaders.get(target);
    this.ref = ref;
    this.#target = target;
    this.#paths = new Set(earlier ? earlier.#paths : []);
    loaders.set(target, this);
  }

  async load(repository: Repository, source: Source, review: boolean): Promise<FillResult> {
    const target = this.#target;
    const { paths: listed, whole } = await this.#stillMine(source.list());
    const readable = listed.size > 0;
    const summary = whole ? undefined : await this.#stillMine(source.summary?.());
    const add = (paths: Iterable<string>) => {
      for (const path of paths) if (!this.#paths.has(path)) this.#set(path, null, source.idOf?.(path));
    };
    for (const path of [...this.#paths]) this.#remove(path);
    add(listed);
    if (!whole && !target.layout().manifests.some((name) => listed.has(name))) add([repository.manifest]);
    add(summary?.paths ?? []);
    if (!readable) this.#set(repository.manifest, summary?.manifest ?? null);

    // A host answers 404 for a hidden file as for a missing one, and only from a manager is nothing hidden.
    const seesAll = readable && repository.project.effective_project_role === 'manager';
    const [asked, searched] = [new Set<string>(), new Set<string>()];
    for (;;) {
      const { folders, agentFiles } = target.layout();
      const unsearched = whole || !readable ? [] : folders.filter((folder) => !searched.has(folder));
      for (const folder of unsearched) searched.add(folder);
      const found = unsearched.length > 0 ? (await this.#stillMine(source.list(unsearched))).paths : [];
      for (const path of found) listed.add(path);
      add(found);
      for (const file of whole && seesAll ? [] : agentFiles) {
        if (!this.#paths.has(file) && !asked.has(file)) this.#set(file, null);
      }

      const wanted = target.needs({ review }).filter((path) => !asked.has(path));
      if (!readable || wanted.length === 0) break;
      const reads = wanted.slice(0, READS_AT_ONCE).map(async (path) => {
        asked.add(path);
        return { path, outcome: await source.read(path) };
      });
      for (const { path, outcome } of await this.#stillMine(Promise.all(reads))) {
        if (typeof outcome !== 'number') this.#set(path, outcome.content, source.idOf?.(path));
        else if (outcome === 404 && seesAll && !listed.has(path)) this.#remove(path);
      }
    }
    const unreadable = target.needs({ review });
    return { complete: whole && unreadable.length === 0, unreadable };
  }

  /** Awaits `work`, unless a later loader has taken over: the two must not mix their files. */
  async #stillMine<T>(work: T): Promise<Awaited<T>> {
    const value = await work;
    if (loaders.get(this.#target) === this) return value;
    throw new ApiError('A later fill of this project replaced this one.', { name: 'AbortError', code: 'ABORTED' });
  }

  #set(path: string, text: string | null, id?: string): void {
    this.#paths.add(path);
    this.#target.set(path, text, id === undefined ? undefined : { id });
  }

  #remove(path: string): void {
    this.#paths.delete(path);
    this.#target.delete(path);
  }
}

export function checkProject(target: Fillable): void {
  if (typeof target?.layout !== 'function') {
    throw new RemitError('invalid-argument', 'This call takes a Project, such as the one that openProject({}) gives.');
  }
}
