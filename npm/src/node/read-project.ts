import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { checkOptions, checkPath, checkString } from '../core/arguments.js';
import { handleOf } from '../core/project.js';
import { RemitError } from '../error.js';
import { type Files, type NeedsOptions, type OpenOptions, openProject, type Project } from '../index.js';
import { core } from '../wasm/core.js';
import { gitTree } from './git-tree.js';
import { type Found, findFiles } from './links.js';
import { listOutside } from './outside.js';
import type { Bytes, Tree } from './tree.js';
import { bytesAt, workingTree } from './working-tree.js';

export interface ReadOptions extends OpenOptions, NeedsOptions {
  /** A git branch, tag or commit to read in place of the working tree. */
  ref?: string;
}

/**
 * Lists the files of the project in `dir`, and loads only those that the rules read. The others are `null`, and a review
 * compares them by their content ids. What `.gitignore` excludes is left out, and a symbolic link stands for its target.
 */
export async function readProject(dir: string, options: ReadOptions = {}): Promise<Files> {
  checkString(dir, 'dir');
  checkOptions(options, { ref: 'string', manifest: 'string', review: 'boolean' });
  const { project, load } = await listProject(dir, { ...options, withIds: true });
  try {
    await load(options);
    return project.files();
  } finally {
    project.dispose();
  }
}

/** A project whose files are listed, and the means to read them. */
export interface Listed {
  project: Project;
  /** Loads what the project needs, until it needs nothing that can be had. */
  load(options?: NeedsOptions): Promise<void>;
}

/** Only a review has a use for ids, and taking them reads every file that git does not know. */
export async function listProject(dir: string, options: ReadOptions & { withIds?: boolean }): Promise<Listed> {
  const { ref, manifest, withIds } = options;
  if (manifest !== undefined) checkPath(manifest, 'options.manifest');
  try {
    const tree = await (ref === undefined ? workingTree(dir, manifest) : gitTree(dir, ref));
    const found = await findFiles(tree);
    const ids = withIds ? await idsOf(tree, found) : undefined;
    const project = openProject({}, { manifest });
    // These paths need no checking, and there may be a great many.
    const handle = handleOf(project, 'project');
    for (const path of [...found.keys()].sort()) {
      handle.set(path, { text: null, id: ids?.get(path), link: found.get(path)?.link });
    }
    const load = async ({ review }: NeedsOptions = {}) => {
      await loadNeeded({ project, tree, found, ids }, review);
      if (review) await listOutside(project, tree);
    };
    return { project, load };
  } catch (cause) {
    throw asReadFailure(cause);
  }
}

/** One file's text, by the same rules. `path` starts at `dir`. */
export function readOneFile(dir: string, path: string): string {
  const text = textOf(path, bytesAt(join(dir, path), mostBytes()));
  if (typeof text !== 'string') throw text;
  return text;
}

function asReadFailure(cause: unknown): unknown {
  if (!(cause instanceof Error && 'syscall' in cause)) return cause;
  return new RemitError('read-failed', `The project cannot be read: ${cause.message}`, { cause });
}

async function idsOf(tree: Tree, found: Map<string, Found>): Promise<Map<string, string>> {
  const wanted = new Set<string>();
  for (const { contents } of found.values()) for (const path of contents) wanted.add(path);
  const objects = await tree.ids([...wanted]);
  const ids = new Map<string, string>();
  for (const [path, { contents, route }] of found) {
    const parts = contents.map((inner) => objects.get(inner));
    if (parts.includes(undefined)) continue;
    // Code finds its imports from where it really is, so the same bytes in another place are a change.
    const linked = () => createHash('sha256').update(`${route}\0${parts}`).digest('hex');
    ids.set(path, route === undefined ? parts.join() : `link:${linked()}`);
  }
  return ids;
}

interface Loading {
  project: Project;
  tree: Tree;
  found: Map<string, Found>;
  ids?: Map<string, string>;
}

async function loadNeeded({ project, tree, found, ids }: Loading, review?: boolean): Promise<void> {
  const tried = new Set<string>();
  for (;;) {
    const wanted = project.needs({ review }).flatMap((path) => {
      const file = found.get(path)?.file;
      return file === undefined || tried.has(path) ? [] : { path, file };
    });
    if (wanted.length === 0) return;
    const required = new Set(project.needs());
    const bytes = await tree.read([...new Set(wanted.map(({ file }) => file))], mostBytes());
    for (const { path, file } of wanted) {
      tried.add(path);
      const text = textOf(path, bytes.get(file) ?? 'too-large');
      if (typeof text === 'string') project.set(path, text, { id: ids?.get(path) });
      // A file that only a review reads may stay unloaded, since the review then says so.
      else if (required.has(path)) throw text;
    }
  }
}

function mostBytes(): number {
  return core.call((glue) => glue.maxFileBytes());
}

/** A file's text, or the error that says why it has none. It keeps a byte order mark, which some diagnostics are about. */
function textOf(path: string, bytes: Bytes): unknown {
  if (bytes instanceof Error) return asReadFailure(bytes);
  if (bytes === 'too-large') {
    const message = `\`${path}\` is larger than ${mostBytes() / 2 ** 20} MiB, the most that Remit reads.`;
    return new RemitError('file-too-large', message);
  }
  // UTF-16 with no mark can be valid UTF-8, with a zero in every other byte.
  if (isUtf8(bytes) && !bytes.includes(0)) return bytes.toString();
  const advice = 'Save it as UTF-8, not as UTF-16 ("Unicode") or ANSI.';
  return new RemitError('not-utf8', `\`${path}\` is not UTF-8 text, which is all that Kortix reads. ${advice}`);
}
