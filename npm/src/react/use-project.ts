import { useEffect, useLayoutEffect, useMemo, useSyncExternalStore } from 'react';
import { checkRecord } from '../core/arguments.js';
import type { Files, OpenOptions, Project } from '../core/types.js';
import { type Engine, useEngine } from './engine.js';
import { failed, type Live, LiveStore, LOADING, noValueFrom, ready } from './live.js';

/** New files must never be painted beside the old files' answers. React 18 warns of a layout effect on the server. */
const useBeforePaint = typeof document === 'undefined' ? useEffect : useLayoutEffect;

/**
 * One project that follows a `files` prop. It is left to garbage collection, since an editor or a timer may still hold
 * it when its component unmounts.
 */
class Mirror extends LiveStore<Project> {
  readonly #options: OpenOptions;
  #open: { project: Project; files: Map<string, string | null>; unsubscribe(): void } | undefined;

  constructor(options: OpenOptions) {
    super();
    this.#options = options;
  }

  follow(engine: Live<Engine>, files: Readonly<Files> | undefined): void {
    try {
      if (engine.value && files) this.#apply(engine.value, files);
      else this.#close(noValueFrom(engine));
    } catch (error) {
      // A new state for the same fault would render again, and with a new `files` object for ever.
      const state = failed(error);
      if (state.error?.message !== this.get().error?.message) this.#close(state);
    }
  }

  #apply(engine: Engine, files: Readonly<Files>): void {
    checkRecord(files, 'files');
    const next = new Map(Object.entries(files));
    if (!this.#open) {
      const project = engine.openProject(files, this.#options);
      const announce = () => this.set(ready(project));
      this.#open = { project, files: next, unsubscribe: project.subscribe(announce) };
      announce();
    }
    // Compared with the last prop, not with the project, so that what the caller set directly is kept.
    const { project, files: previous } = this.#open;
    for (const path of previous.keys()) if (!next.has(path)) project.delete(path);
    for (const [path, text] of next) if (previous.get(path) !== text) project.set(path, text);
    this.#open.files = next;
  }

  #close(state: Live<never>): void {
    this.#open?.unsubscribe();
    this.#open = undefined;
    this.set(state);
  }
}

/**
 * A project that follows `files`: only the files that changed are parsed again. The component renders after each change,
 * whether it came from `files` or from `project.set`. While `files` is `undefined`, it is loading.
 */
export function useProject(files: Readonly<Files> | undefined, { manifest }: OpenOptions = {}): Live<Project> {
  const engine = useEngine();
  const mirror = useMemo(() => new Mirror({ manifest }), [manifest]);
  useBeforePaint(() => mirror.follow(engine, files), [mirror, engine, files]);
  return useSyncExternalStore(mirror.subscribe, mirror.get, () => LOADING);
}
