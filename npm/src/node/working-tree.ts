import { randomUUID } from 'node:crypto';
import {
  accessSync,
  constants,
  existsSync,
  lstatSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  statSync,
} from 'node:fs';
import { realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { gitLine, placeInRepository } from './git.js';
import { emptyIndex, readIndex } from './git-index.js';
import { readBlobs, readLinks } from './git-objects.js';
import { hashAsGit, hashWithGit } from './hash-files.js';
import type { Bytes, Kind, Tree } from './tree.js';
import { kindOf, walk } from './walk.js';

/** The files on disk that a commit would hold. A `chosen` file of `dir` is listed even if it is ignored. */
export async function workingTree(dir: string, chosen?: string): Promise<Tree> {
  const root = await realpath(dir);
  // Outside a repository, nothing is tracked.
  const repository = await placeInRepository(root).catch(() => undefined);
  const { top, prefix } = repository ?? { top: root, prefix: '' };
  let index = emptyIndex();
  let kinds = new Map<string, Kind>();
  /** The index's entries that the disk agrees with, and those that a sparse checkout leaves out. */
  const isAsIndexed = (path: string) => index.entries.has(path) && !index.doubtful.has(path);

  return {
    prefix,
    async list(folder) {
      if (repository) index = await readIndex(top, folder);
      kinds = await walk(top, folder, index.entries);
      for (const path of index.sparse) if (!kindAt(join(top, path))) index.doubtful.delete(path);
      // Git keeps a file that it tracks, whatever `.gitignore` says.
      for (const [path, entry] of index.entries) {
        const kind = isAsIndexed(path) ? entry.kind : kindAt(join(top, path));
        if (kind) kinds.set(path, kind);
      }
      const kind = chosen && kindAt(join(root, chosen));
      if (kind && !kinds.has(prefix + chosen)) kinds.set(prefix + chosen, kind);
      return kinds;
    },
    async targets(links) {
      const targets = await readLinks(top, index.entries, links.filter(isAsIndexed));
      for (const link of links) if (!targets.has(link)) targets.set(link, readlinkSync(join(top, link)));
      return targets;
    },
    async ids(paths) {
      const files = paths.filter(
        (path) => !isAsIndexed(path) && kinds.get(path) === 'file' && mayRead(join(top, path)),
      );
      const ids = await (repository ? hashWithGit : hashAsGit)(top, files);
      for (const path of paths) {
        const entry = index.entries.get(path);
        if (entry && isAsIndexed(path)) ids.set(path, entry.id);
        else if (kinds.get(path) === 'submodule') ids.set(path, await submoduleId(join(top, path)));
      }
      return ids;
    },
    async read(paths, mostBytes) {
      const leftOut = paths.filter((path) => index.sparse.has(path) && isAsIndexed(path));
      const files = await readBlobs(top, index.entries, leftOut, mostBytes);
      for (const path of paths) if (!files.has(path)) files.set(path, bytesAt(join(top, path), mostBytes));
      return files;
    },
  };
}

export function bytesAt(path: string, mostBytes: number): Bytes {
  try {
    return statSync(path).size > mostBytes ? 'too-large' : readFileSync(path);
  } catch (error) {
    return error as Error;
  }
}

/** What is at a path that has no symbolic link on the way to it. */
function kindAt(path: string): Kind | undefined {
  try {
    if (realpathSync.native(dirname(path)) !== dirname(path)) return undefined;
    return kindOf(lstatSync(path)) ?? (existsSync(join(path, '.git')) ? 'submodule' : undefined);
  } catch {
    return undefined;
  }
}

function mayRead(path: string): boolean {
  try {
    accessSync(path, constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

/** The commit that it has checked out. With changes of its own, it equals nothing else. */
async function submoduleId(dir: string): Promise<string> {
  const [head, changes] = await Promise.all([
    gitLine(dir, ['rev-parse', 'HEAD']),
    gitLine(dir, ['status', '--porcelain']),
  ]);
  return head && changes === '' ? head : randomUUID();
}
