import { type FSWatcher, watch } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join, sep } from 'node:path';

const NEVER_WATCHED = new Set(['.git', 'node_modules']);

/**
 * Reports changes to a project's files. Many editors report none, and Node's recursive `watch` would on Linux open
 * every file of `node_modules` and of each ignored folder.
 */
export class Watcher {
  readonly #root: string;
  readonly #onChange: (path: string, listingChanged: boolean) => void;
  readonly #watchers = new Map<string, FSWatcher>();
  #closed = false;

  constructor(root: string, onChange: (path: string, listingChanged: boolean) => void) {
    this.#root = root;
    this.#onChange = onChange;
  }

  /** Watches the folders of `files`, those where more may appear, and `others`. Says whether any is new to it. */
  async cover(files: string[], others: string[]): Promise<boolean> {
    const listed = new Set(files.flatMap((file) => [...file.matchAll(/\//g)].map(({ index }) => file.slice(0, index))));
    let grew = false;
    const visit = async (folder: string): Promise<void> => {
      const path = join(this.#root, folder);
      grew = this.#add(path) || grew;
      const entries = await readdir(path, { withFileTypes: true }).catch(() => []);
      const isIgnored = folder !== '' && !listed.has(folder) && entries.some((entry) => entry.isFile());
      if (isIgnored) return;
      for (const { name } of entries.filter((entry) => entry.isDirectory() && !NEVER_WATCHED.has(entry.name))) {
        await visit(folder === '' ? name : `${folder}/${name}`);
      }
    };
    await visit('');
    for (const folder of others) grew = this.#add(folder) || grew;
    return grew;
  }

  close(): void {
    this.#closed = true;
    for (const watcher of this.#watchers.values()) watcher.close();
  }

  #add(folder: string): boolean {
    if (this.#closed || this.#watchers.has(folder)) return false;
    try {
      const watcher = watch(folder, (event, name) => {
        const path = join(folder, name ?? '');
        // A folder that is made again under the same name needs a new watcher.
        if (event === 'rename' && this.#watchers.has(path)) this.#drop(path);
        this.#onChange(path, event === 'rename');
      });
      this.#watchers.set(folder, watcher);
      watcher.on('error', () => this.#drop(folder));
      return true;
    } catch {
      // The folder is gone, or the system has no watchers left. Each save still reads the disk again.
      return false;
    }
  }

  #drop(folder: string): void {
    for (const [path, watcher] of this.#watchers) {
      if (!(path + sep).startsWith(folder + sep)) continue;
      watcher.close();
      this.#watchers.delete(path);
    }
  }
}
