import { RemitError } from '../error.js';
import { git, gitLine, gitRecords } from './git.js';
import type { Source } from './source.js';

/** An entry of `git ls-tree --long`. The modes of symbolic links and submodules do not start with 100. */
const PLAIN_FILE = /^100\d+ blob (\w+) +(\d+)\t(.+)$/s;

/** The files that `dir` holds at `ref`, less symbolic links. `dir` may be any folder of the repository. */
export async function gitTree(dir: string, ref: string): Promise<Source> {
  await git(dir, ['rev-parse', '--git-dir']);
  const tree = await gitLine(dir, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{tree}`]);
  if (!tree) {
    const message = `git knows no \`${ref}\`. If this is a shallow clone or has only one branch, fetch it first.`;
    throw new RemitError('unknown-ref', message);
  }
  const blobs = new Map<string, { id: string; size: number }>();
  for (const record of await gitRecords(dir, ['ls-tree', '-r', '-z', '--long', tree])) {
    const [, id, size, path] = PLAIN_FILE.exec(record) ?? [];
    if (id && path) blobs.set(path, { id, size: Number(size) });
  }
  return {
    paths: [...blobs.keys()].sort(),
    size: async (path) => blobs.get(path)?.size ?? 0,
    read: (path) => git(dir, ['cat-file', 'blob', blobs.get(path)?.id ?? '']),
  };
}
