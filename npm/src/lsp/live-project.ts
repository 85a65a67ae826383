import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { type Files, openProject, type Project, RemitError } from '../index.js';
import { readOneFile, readProject } from '../node/read-project.js';
import { type Buffers, BYTE_ORDER_MARK, textIfSaved } from './buffers.js';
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
  /** Nothing while there is no manifest, or there is a `failure`. */
  project: Project | undefined;
  /** Why the files cannot be read. */
  failure: RemitError | undefined;
  readonly #buffers: Buffers;
  readonly #onStale: () => void;
  readonly #watcher: Watcher;
  #disk: Files = {};
  #stale = true;

  constructor(root: string, buffers: Buffers, onStale: () => void) {
    this.root = root;
    this.#buffers = buffers;
    this.#onStale = onStale;
    this.#watcher = new Watcher(root, (path, listingChanged) => {
      if (listingChanged || this.failure || this.reads(path) || basename(path) === '.gitignore') this.markStale();
    });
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
      if (wasStale || this.failure) await this.#readDisk();
      if (this.project) await this.#overlay(this.project);
    } catch (error) {
      if (!(error instanceof RemitError)) throw error;
      this.#replace(undefined);
      this.failure = error;
    }
    // A folder may have changed between the reading and the start of its watcher.
    if (wasStale && (await this.#watcher.cover(Object.keys(this.#disk)))) this.markStale();
  }

  close(): void {
    this.#watcher.close();
    this.#replace(undefined);
  }

  async #readDisk(): Promise<void> {
    const manifest = await manifestIn(this.root, this.#buffers);
    this.manifest = manifest;
    this.#disk = manifest === undefined ? {} : await readProject(this.root, { manifest });
    // The buffers may need fewer files than the disk's texts did, so each is loaded only when asked for.
    const unloaded = Object.fromEntries(Object.keys(this.#disk).map((file) => [file, null]));
    this.#replace(manifest === undefined ? undefined : openProject(unloaded, { manifest }));
  }

  async #overlay(project: Project): Promise<void> {
    for (const path of this.#buffers.keys()) {
      const file = fileIn(this.root, path);
      if (!file) continue;
      if (this.reads(path)) project.set(file, await this.#textOf(file));
      // One that is on disk and unlisted is ignored by git, so Kortix will never see it.
      else if (project.get(file) === undefined && !existsSync(path)) project.set(file, null);
    }
    for (let files = project.needs(); files.length > 0; files = project.needs()) {
      for (const file of files) project.set(file, await this.#textOf(file));
    }
  }

  async #textOf(file: string): Promise<string> {
    if (this.#disk[file] === null) this.#disk[file] = await readOneFile(this.root, file);
    const saved = (Object.hasOwn(this.#disk, file) && this.#disk[file]) || '';
    const buffer = this.#buffers.get(join(this.root, file));
    return buffer ? textIfSaved(buffer, saved.startsWith(BYTE_ORDER_MARK)) : saved;
  }

  #replace(project: Project | undefined): void {
    this.project?.dispose();
    this.project = project;
    this.failure = undefined;
  }
}
