import { RemitError } from '../error.js';
import { git } from './git.js';
import type { Bytes, Kind } from './tree.js';

/** An entry of a commit's tree, or of the index. */
export interface GitEntry {
  kind: Kind;
  id: string;
}

const KINDS: Record<string, Kind> = { '120000': 'link', '160000': 'submodule' };

export function addEntry(entries: Map<string, GitEntry>, path: string, mode: string, id: string): void {
  // Names that are not UTF-8 can read alike, and a change to any of them must show.
  const twin = entries.get(path);
  entries.set(path, twin ? { kind: 'file', id: `${twin.id}+${id}` } : { kind: KINDS[mode] ?? 'file', id });
}

/** The blobs that `entries` has at `paths`. Two git processes read them all: one their sizes, and one their bytes. */
export async function readBlobs(
  dir: string,
  entries: ReadonlyMap<string, GitEntry>,
  paths: string[],
  mostBytes: number,
): Promise<Map<string, Bytes>> {
  const files = new Map<string, Bytes>();
  if (paths.length === 0) return files;
  const catFile = (mode: string, chosen: string[]) =>
    git(dir, ['cat-file', mode, '--buffer'], chosen.map((path) => `${entries.get(path)?.id}\n`).join(''));
  const lines = (await catFile('--batch-check=%(objectsize)', paths)).toString().split('\n');
  const sizes = new Map<string, number>();
  for (const [index, path] of paths.entries()) {
    const size = Number(lines[index]);
    if (size <= mostBytes) sizes.set(path, size);
    else if (size > mostBytes) files.set(path, 'too-large');
    else files.set(path, new RemitError('git-failed', `This clone lacks the contents of \`${path}\`.`));
  }
  // It prints a line about each blob, then the blob, then a line break.
  const output = await catFile('--batch', [...sizes.keys()]);
  let at = 0;
  for (const [path, size] of sizes) {
    const start = output.indexOf('\n', at) + 1;
    files.set(path, output.subarray(start, start + size));
    at = start + size + 1;
  }
  return files;
}

/** Where each of the symbolic links that `entries` has at `links` points. */
export async function readLinks(
  dir: string,
  entries: ReadonlyMap<string, GitEntry>,
  links: string[],
): Promise<Map<string, string>> {
  const targets = new Map<string, string>();
  for (const [link, bytes] of await readBlobs(dir, entries, links, Infinity)) {
    if (bytes instanceof Error) throw bytes;
    targets.set(link, bytes.toString());
  }
  return targets;
}
