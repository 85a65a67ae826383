import { RemitError } from '../error.js';
import { git, gitLine, gitRecords } from './git.js';
import type { Source } from './source.js';

/** An entry of `git ls-tree --long`. The modes of symbolic links and submodules do not start with 100. */
const PLAIN_FILE = /^100\d+ blob (\w+) +(\d+)\t(.+)$/s;

interface Blob {
  path: string;
  id: string;
  size: number;
}

/** The files that `dir` holds at `ref`, less symbolic links. `dir` may be any folder of the repository. */
export async function gitTree(dir: string, ref: string): Promise<Source> {
  await git(dir, ['rev-parse', '--git-dir']);
  const tree = await gitLine(dir, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{tree}`]);
  if (!tree) {
    const message = `git knows no \`${ref}\`. If this is a shallow clone or has only one branch, fetch it first.`;
    throw new RemitError('unknown-ref', message);
  }
  const blobs = new Map<string, Blob>();
  for (const record of await gitRecords(dir, ['ls-tree', '-r', '-z', '--long', tree])) {
    const [, id, size, path] = PLAIN_FILE.exec(record) ?? [];
    if (id && path) blobs.set(path, { path, id, size: Number(size) });
  }
  return {
    paths: [...blobs.keys()].sort(),
    size: async (path) => blobs.get(path)?.size ?? 0,
    read: (paths) =>
      readBlobs(
        dir,
        paths.flatMap((path) => blobs.get(path) ?? []),
      ),
  };
}

/** One git process reads them all. It prints a line about each blob, then the blob, then a line break. */
async function readBlobs(dir: string, blobs: Blob[]): Promise<Map<string, Buffer>> {
  const output = await git(dir, ['cat-file', '--batch'], blobs.map(({ id }) => `${id}\n`).join(''));
  const files = new Map<string, Buffer>();
  let at = 0;
  for (const { path, id, size } of blobs) {
    const start = output.indexOf('\n', at) + 1;
    if (output.toString('utf8', at, start) !== `${id} blob ${size}\n`) {
      throw new RemitError('git-failed', `This clone lacks the contents of \`${path}\`.`);
    }
    files.set(path, output.subarray(start, start + size));
    at = start + size + 1;
  }
  return files;
}
