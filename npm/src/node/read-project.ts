import { isUtf8 } from 'node:buffer';
import { checkOptions, checkPath, checkString } from '../core/arguments.js';
import { RemitError } from '../error.js';
import { type Files, type OpenOptions, openProject } from '../index.js';
import { core } from '../wasm/core.js';
import { gitTree } from './git-tree.js';
import type { Source } from './source.js';
import { onDisk, workingTree } from './working-tree.js';

export interface ReadOptions extends OpenOptions {
  /** A git branch, tag or commit to read in place of the working tree. */
  ref?: string;
}

/**
 * Lists the files of the project in `dir`, and loads only those that the rules read; the others are `null`. What
 * `.gitignore` excludes and symbolic links are left out.
 */
export async function readProject(dir: string, options: ReadOptions = {}): Promise<Files> {
  checkString(dir, 'dir');
  checkOptions(options, { ref: 'string', manifest: 'string' });
  const { ref, manifest } = options;
  if (manifest !== undefined) checkPath(manifest, 'options.manifest');
  const source = ref === undefined ? workingTree(dir, manifest) : gitTree(dir, ref);
  return source.then((files) => loadNeeded(files, { manifest })).catch(asReadFailure);
}

/** One file's text, by the same rules. `path` starts at `dir`. */
export function readOneFile(dir: string, path: string): Promise<string> {
  return readText(onDisk(dir, [path]), path).catch(asReadFailure);
}

function asReadFailure(cause: unknown): never {
  if (!(cause instanceof Error && 'syscall' in cause)) throw cause;
  throw new RemitError('read-failed', `The project cannot be read: ${cause.message}`, { cause });
}

async function loadNeeded(source: Source, options: OpenOptions): Promise<Files> {
  const project = openProject(Object.fromEntries(source.paths.map((path) => [path, null])), options);
  try {
    for (let needed = project.needs(); needed.length > 0; needed = project.needs()) {
      for (const path of needed) project.set(path, await readText(source, path));
    }
    return project.files();
  } finally {
    project.dispose();
  }
}

async function readText(source: Source, path: string): Promise<string> {
  const limit = core.call((glue) => glue.maxFileBytes());
  if ((await source.size(path)) > limit) {
    throw new RemitError(
      'file-too-large',
      `\`${path}\` is larger than ${limit / 2 ** 20} MiB, the most that Remit reads.`,
    );
  }
  const bytes = await source.read(path);
  // UTF-16 with no byte order mark can be valid UTF-8, with a zero in every other byte.
  if (bytes.includes(0) || !isUtf8(bytes)) {
    const message = `\`${path}\` is not UTF-8 text, which is all that Kortix reads. Save it as UTF-8, not as UTF-16 ("Unicode") or ANSI.`;
    throw new RemitError('not-utf8', message);
  }
  // Unlike `TextDecoder`'s default, this keeps a byte order mark, which some diagnostics are about.
  return bytes.toString();
}
