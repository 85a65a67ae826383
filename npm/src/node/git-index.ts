import { gitRecords } from './git.js';
import { addEntry, type GitEntry } from './git-objects.js';

/** What git tracks in one folder of a working tree. */
export interface Index {
  entries: Map<string, GitEntry>;
  /** The paths at which the disk may hold something else, or nothing. */
  doubtful: Set<string>;
  /** The paths that a sparse checkout need not have on disk. */
  sparse: Set<string>;
}

export function emptyIndex(): Index {
  return { entries: new Map(), doubtful: new Set(), sparse: new Set() };
}

export async function readIndex(top: string, folder: string): Promise<Index> {
  const chosen = ['--', ...(folder === '' ? [] : [`:(literal)${folder}`])];
  const [records, changed] = await Promise.all([
    gitRecords(top, ['ls-files', '-z', '--stage', '-v', ...chosen]),
    gitRecords(top, ['diff-files', '-z', '--name-only', '--ignore-submodules=none', ...chosen]),
  ]);
  const index = { ...emptyIndex(), doubtful: new Set(changed) };
  for (const record of records) {
    // As in `H 100644 <id> 0\t<path>`.
    const tab = record.indexOf('\t');
    const [tag, path] = [record.charAt(0), record.slice(tab + 1)];
    addEntry(index.entries, path, record.slice(2, 8), record.slice(9, tab - 2));
    // With any other tag it is in conflict, or git has been told not to look at it.
    if (tag !== 'H') index.doubtful.add(path);
    if (tag === 'S' || tag === 's') index.sparse.add(path);
  }
  return index;
}
