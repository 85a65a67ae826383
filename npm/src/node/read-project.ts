import { isUtf8 } from 'node:buffer';
import { checkOptions, checkPath, checkString } from '../core/arguments.js';
import { RemitError } from '../error.js';
import { type Files, type NeedsOptions, type OpenOptions, openProject } from '../index.js';
import { core } from '../wasm/core.js';
import { gitTree } from './git-tree.js';
import type { Source } from './source.js';
import { onDisk, workingTree } from './working-tree.js';

export interface ReadOptions extends OpenOptions, NeedsOptions {
  /** A git branch, tag or commit to read in place of the working tree. */
  ref?: string;
}

/**
 * Lists the files of the project in `dir`, and loads only those that the rules read; the others are `null`. What
 * `.gitignore` excludes and symbolic links are left out.
 */
export async function readProject(dir: string, options: ReadOptions = {}): Promise<Files> {
  checkString(dir, 'dir');
  checkOptions(options, { ref: 'string', manifest: 'string', review: 'boolean' });
  const { ref, manifest } = options;
  if (manifest !== undefined) checkPath(manifest, 'options.manifest');
  const source = ref === undefined ? workingTree(dir, manifest) : gitTree(dir, ref);
  return source.then((files) => loadNeeded(files, options)).catch(asReadFailure);
}

/** One file's text, by the same rules. `path` starts at `dir`. */
export async function readOneFile(dir: string, path: string): Promise<string> {
  const text = (await readTexts(onDisk(dir, [path]), [path]).catch(asReadFailure)).get(path);
  if (typeof text !== 'string') throw text;
  return text;
}

function asReadFailure(cause: unknown): never {
  if (!(cause instanceof Error && 'syscall' in cause)) throw cause;
  throw new RemitError('read-failed', `The project cannot be read: ${cause.message}`, { cause });
}

async function loadNeeded(source: Source, { manifest, review }: ReadOptions): Promise<Files> {
  const project = openProject(Object.fromEntries(source.paths.map((path) => [path, null])), { manifest });
  // A file that only a review reads may stay unloaded, since the review then says so.
  const unreadable = new Set<string>();
  const wanted = () => project.needs({ review }).filter((path) => !unreadable.has(path));
  try {
    for (let paths = wanted(); paths.length > 0; paths = wanted()) {
      for (const [path, text] of await readTexts(source, paths)) {
        if (typeof text === 'string') project.set(path, text);
        else if (project.needs().includes(path)) throw text;
        else unreadable.add(path);
      }
    }
    return project.files();
  } finally {
    project.dispose();
  }
}

/** Each file's text, or why it has none. */
async function readTexts(source: Source, paths: string[]): Promise<Map<string, string | RemitError>> {
  const limit = core.call((glue) => glue.maxFileBytes());
  const texts = new Map<string, string | RemitError>();
  for (const path of paths) {
    if ((await source.size(path)) <= limit) continue;
    const message = `\`${path}\` is larger than ${limit / 2 ** 20} MiB, the most that Remit reads.`;
    texts.set(path, new RemitError('file-too-large', message));
  }
  for (const [path, bytes] of await source.read(paths.filter((path) => !texts.has(path)))) {
    texts.set(path, decode(path, bytes));
  }
  return texts;
}

/** Keeps a byte order mark, which some diagnostics are about. */
function decode(path: string, bytes: Buffer): string | RemitError {
  // UTF-16 with no mark can be valid UTF-8, with a zero in every other byte.
  if (isUtf8(bytes) && !bytes.includes(0)) return bytes.toString();
  const advice = 'Save it as UTF-8, not as UTF-16 ("Unicode") or ANSI.';
  return new RemitError('not-utf8', `\`${path}\` is not UTF-8 text, which is all that Kortix reads. ${advice}`);
}
