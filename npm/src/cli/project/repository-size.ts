import { lstatSync } from 'node:fs';
import type { RepositorySize } from '../../index.js';
import { gitRecords } from '../../node/git.js';

/** The size of what git would store of the project in `root`. Nothing if that is not in a checkout. */
export async function repositorySize(root: string): Promise<RepositorySize | undefined> {
  const listing = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  const paths = await gitRecords(root, listing).catch(() => undefined);
  if (!paths) return undefined;
  const folders = new Set(paths.map((path) => path.slice(0, path.lastIndexOf('/') + 1)));
  const uncounted = await uncountedPaths(
    root,
    new Set([...[...folders].flatMap(withFolders).filter(Boolean), ...paths]),
  );
  const size = { totalBytes: 0, largestFile: '', largestFileBytes: 0 };
  for (const path of new Set(paths)) {
    if (uncounted.size > 0 && withFolders(path).some((part) => uncounted.has(part))) continue;
    const bytes = bytesOf(`${root}/${path}`);
    size.totalBytes += bytes;
    if (bytes > size.largestFileBytes) Object.assign(size, { largestFile: path, largestFileBytes: bytes });
  }
  return size;
}

/** A tracked file may be gone from the working tree, and its folder with it. */
function bytesOf(path: string): number {
  try {
    return lstatSync(path).size;
  } catch {
    return 0;
  }
}

/** A path and the folders above it, since `export-ignore` on a folder covers what is in it. */
function withFolders(path: string): string[] {
  return [...[...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1)), path];
}

/** Those that are `export-ignore`, or are kept in LFS. */
async function uncountedPaths(root: string, paths: Set<string>): Promise<Set<string>> {
  const input = [...paths].map((path) => `${path}\0`).join('');
  const fields = await gitRecords(root, ['check-attr', '-z', '--stdin', '--all'], input);
  const uncounted = new Set<string>();
  for (let at = 0; at < fields.length; at += 3) {
    const [path = '', attribute, value] = fields.slice(at, at + 3);
    if (attribute === 'filter' && value === 'lfs' && !path.endsWith('/')) uncounted.add(path);
    if (attribute === 'export-ignore' && value === 'set') uncounted.add(path);
  }
  return uncounted;
}
