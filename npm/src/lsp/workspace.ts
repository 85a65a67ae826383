import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { Project } from '../index.js';
import { type Buffer, BYTE_ORDER_MARK } from './buffers.js';
import { LiveProject, manifestIn } from './live-project.js';
import { fileIn, pathOf } from './paths.js';
import type { View } from './view.js';

/** A file that a project's rules read. */
export interface Subject {
  live: LiveProject;
  project: Project;
  file: string;
  view: View;
}

/** The editor's buffers, and each project that holds one of them or one of the workspace's folders. */
export class Workspace {
  readonly buffers = new Map<string, Buffer>();
  readonly #projects = new Map<string, LiveProject>();
  /** Folders in and above which there may be a manifest that is not yet known. */
  readonly #unsearched = new Set<string>();
  readonly #onChange: () => void;
  #bufferChanges = 0;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** Resolves once all that has been asked is answered. */
  get idle(): Promise<unknown> {
    return this.#queue;
  }

  addFolder(uri: string): void {
    const folder = pathOf(uri);
    if (folder) this.#unsearched.add(resolve(folder));
    this.#onChange();
  }

  /** Forgets the projects in a folder, but for those that hold a buffer. */
  removeFolder(uri: string): Promise<void> {
    const folder = pathOf(uri);
    this.#onChange();
    return this.ask(() => {
      for (const [root, live] of this.#projects) {
        if (!folder || fileIn(folder, root) === undefined) continue;
        if ([...this.buffers.keys()].some((path) => live.reads(path))) continue;
        live.close();
        this.#projects.delete(root);
      }
    });
  }

  /** A document was opened or edited. */
  setBuffer(document: TextDocument): void {
    const path = pathOf(document.uri);
    if (!path) return;
    const known = this.buffers.get(path);
    if (!known) this.#unsearched.add(dirname(path));
    this.buffers.set(path, { document, showsMark: known?.showsMark || document.getText().startsWith(BYTE_ORDER_MARK) });
    this.#bufferChanges += 1;
    this.#onChange();
  }

  closeBuffer(uri: string): void {
    this.buffers.delete(pathOf(uri) ?? '');
    this.#bufferChanges += 1;
    this.changedOnDisk(uri);
  }

  changedOnDisk(uri: string): void {
    const path = pathOf(uri);
    if (!path) return;
    this.#unsearched.add(dirname(path));
    for (const [root, live] of this.#projects) if (fileIn(root, path) !== undefined) live.markStale();
    this.#onChange();
  }

  /** Calls `question` at a moment when every project has the present text of every buffer. */
  ask<T>(question: (projects: LiveProject[]) => T): Promise<T> {
    const answer = this.#queue.then(async () => {
      let seen: number;
      do {
        seen = this.#bufferChanges;
        await this.#search();
        for (const live of this.#projects.values()) await live.update();
      } while (seen !== this.#bufferChanges);
      return question(this.#independent());
    });
    this.#queue = answer.catch(() => {});
    return answer;
  }

  /** Asks about a document, in the nearest project that reads it. Any other document has no answer. */
  about<T>(uri: string, question: (subject: Subject) => T): Promise<T | undefined> {
    const path = pathOf(uri);
    return this.ask((projects) => {
      const live = projects.find((live) => path && live.reads(path));
      const file = live && path && fileIn(live.root, path);
      if (!live?.project || !file) return undefined;
      return question({ live, project: live.project, file, view: live.view(file) });
    });
  }

  /** The deepest first. A file that one project imports is not the manifest of another, whatever its name. */
  #independent(): LiveProject[] {
    const all = [...this.#projects.values()].sort((a, b) => b.root.length - a.root.length);
    return all.filter(
      ({ root, manifest }) =>
        manifest && !all.some((other) => other.root !== root && other.reads(join(root, manifest))),
    );
  }

  async #search(): Promise<void> {
    const folders = new Set([...this.#unsearched].flatMap(withParents));
    this.#unsearched.clear();
    for (const folder of folders) {
      const manifest = await manifestIn(folder, this.buffers);
      const known = this.#projects.get(folder);
      if (known && known.manifest !== manifest) known.markStale();
      if (!known && manifest) this.#projects.set(folder, new LiveProject(folder, this.buffers, this.#onChange));
    }
  }
}

/** A folder and those above it, as far as the top of its repository. */
function withParents(folder: string): string[] {
  const isTop = dirname(folder) === folder || existsSync(join(folder, '.git'));
  return isTop ? [folder] : [folder, ...withParents(dirname(folder))];
}
