import { existsSync } from 'node:fs';
import { readdir, realpath } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { openProject, type Project, RemitError } from '../index.js';
import { type Listed, listProject } from '../node/read-project.js';
import { type Buffers, textIfSaved } from './buffers.js';
import { fileIn } from './paths.js';
import { View } from './view.js';
import { Watcher } from './watcher.js';

/** The name of the manifest in `folder`, saved or not. */
export async function manifestIn(folder: string, buffers: Buffers): Promise<string | undefined> {
  const open = [...buffers.keys()].filter((path) => dirname(path) === folder).map((path) => basename(path));
  const names = [...(await readdir(folder).catch(() => [])), ...open];
  const project = openProject(Object.fromEntries(names.map((name) => [name, null])));
  const { manifestPath } = project;
  project.dispose();
  return names.includes(manifestPath) ? manifestPath : undefined;
}

/** The project in one folder: the files on disk, under the editor's buffers. */
export class LiveProject {
  readonly root: string;
  /** Nothing while the folder has no manifest. */
  manifest: string | undefined;
  /** Why the files cannot be read. */
  failure: RemitError | undefined;
  readonly #buffers: Buffers;
  readonly #onStale: () => void;
  readonly #watcher: Watcher;
  #listed: Listed | undefined;
  #files: string[] = [];
  /** Where the files that it reads really are, behind any symbolic link. */
  #targets = new Set<string>();
  #stale = true;

  constructor(root: string, buffers: Buffers, onStale: () => void) {
    this.root = root;
    this.#buffers = buffers;
    this.#onStale = onStale;
    this.#watcher = new Watcher(root, (path, listingChanged) => {
      const matters = this.reads(path) || this.#targets.has(path) || basename(path) === '.gitignore';
      if (matters || listingChanged || this.failure) this.markStale();
    });
  }

  /** Nothing while there is no manifest, or there is a `failure`. */
  get project(): Project | undefined {
    return this.#listed?.project;
  }

  /** Makes the next `update` read the disk again. */
  markStale(): void {
    this.#stale = true;
    this.#onStale();
  }

  /** Whether the rules have asked for the text of this file. */
  reads(path: string): boolean {
    const file = fileIn(this.root, path);
    return file !== undefined && typeof this.project?.get(file) === 'string';
  }

  view(file: string): View {
    const path = join(this.root, file);
    return new View(path, this.project?.get(file) ?? '', this.#buffers.get(path));
  }

  /** Catches up with the disk and the buffers. One call at a time. */
  async update(): Promise<void> {
    const wasStale = this.#stale;
    this.#stale = false;
    try {
      if (wasStale || this.failure) await this.#list();
      do await this.#listed?.load();
      while (this.#overlay());
    } catch (error) {
      if (!(error instanceof RemitError)) throw error;
      this.#replace(undefined);
      this.failure = error;
    }
    if (wasStale) await this.#watch();
  }

  close(): void {
    this.#watcher.close();
    this.#replace(undefined);
  }

  async #list(): Promise<void> {
    const manifest = await manifestIn(this.root, this.#buffers);
    this.manifest = manifest;
    this.#replace(manifest === undefined ? undefined : await listProject(this.root, { manifest }));
    this.#files = Object.keys(this.project?.files() ?? {});
  }

  /** Gives the project the text of each buffer that it reads, and says whether that changed it. */
  #overlay(): boolean {
    const { project } = this;
    if (!project) return false;
    const { version } = project;
    const needed = new Set(project.needs());
    for (const [path, buffer] of this.#buffers) {
      const file = fileIn(this.root, path);
      if (!file) continue;
      const text = project.get(file);
      if (typeof text === 'string' || needed.has(file)) project.set(file, textIfSaved(buffer, text ?? ''));
      // A file that is on disk and not listed is ignored by git, so Kortix will never see it.
      else if (text === undefined && !existsSync(path)) project.set(file, null);
    }
    return project.version !== version;
  }

  async #watch(): Promise<void> {
    const read = this.#files.map((file) => join(this.root, file)).filter((path) => this.reads(path));
    this.#targets = new Set(await Promise.all(read.map((path) => realpath(path).catch(() => path))));
    // A folder may have changed between the reading and the start of its watcher.
    if (await this.#watcher.cover(this.#files, [...this.#targets].map(dirname))) this.markStale();
  }

  #replace(listed: Listed | undefined): void {
    this.project?.dispose();
    this.#listed = listed;
    this.failure = undefined;
  }
}
