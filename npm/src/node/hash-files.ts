// Git's object ids for files on disk that its index does not vouch for.
import { createHash, randomUUID } from 'node:crypto';
import { type BigIntStats, closeSync, fstatSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { git } from './git.js';

/** The ids that `git add` would give, after it has converted line endings and set large files aside. */
export async function hashWithGit(top: string, paths: string[]): Promise<Map<string, string>> {
  if (paths.length === 0) return new Map();
  const quoted = paths.map((path) => `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"\n`);
  const ids = (await git(top, ['hash-object', '--stdin-paths'], quoted.join(''))).toString().split('\n');
  return new Map(paths.map((path, at) => [path, ids[at] ?? '']));
}

/**
 * The same outside a repository, where git may not be installed. Closing a file drops every POSIX lock that the process
 * has on it, which can corrupt a SQLite database. So a file that is open is not read, and equals nothing else. Nothing
 * is awaited, so that no file is opened meanwhile.
 */
export function hashAsGit(top: string, paths: string[]): Map<string, string> {
  const [open, buffer] = [openFiles(), Buffer.alloc(2 ** 20)];
  const idOf = (file: string) => {
    const stats = statSync(file, { bigint: true });
    if (open.has(identity(stats))) return randomUUID();
    const hash = createHash('sha1').update(`blob ${stats.size}\0`);
    const descriptor = openSync(file, 'r');
    try {
      for (;;) {
        const length = readSync(descriptor, buffer);
        if (length === 0) return hash.digest('hex');
        hash.update(buffer.subarray(0, length));
      }
    } finally {
      closeSync(descriptor);
    }
  };
  return new Map(paths.map((path) => [path, idOf(join(top, path))]));
}

function identity({ dev, ino }: BigIntStats): string {
  return `${dev}:${ino}`;
}

/** What this process has open. */
function openFiles(): Set<string> {
  const open = new Set<string>();
  for (const descriptor of descriptors()) {
    try {
      open.add(identity(fstatSync(Number(descriptor), { bigint: true })));
    } catch {
      // The listing's own descriptor is closed by now.
    }
  }
  return open;
}

/** Windows has no such list, and no such locks. Deno shows it only with `--allow-all`. */
function descriptors(): string[] {
  try {
    return readdirSync('/dev/fd');
  } catch {
    return [];
  }
}
