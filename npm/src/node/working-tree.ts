import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { gitRecords } from './git.js';
import type { Source } from './source.js';

const NEVER_WALKED = new Set(['.git', 'node_modules']);
const AS_GIT = { ignorecase: false, allowRelativePaths: true };

/** One `.gitignore`, and the folder that its patterns start from. */
interface Rules {
  folder: string;
  patterns: Ignore;
}

/** The files in `dir` that a commit would hold, less symbolic links. A `chosen` file is listed even if it is ignored. */
export async function workingTree(dir: string, chosen?: string): Promise<Source> {
  const root = await realpath(dir);
  const paths = new Set<string>();
  // Outside a checkout, nothing is tracked.
  const [tracked] = await Promise.all([
    gitRecords(root, ['ls-files', '-z']).catch(() => []),
    walk(root, '', [], paths),
  ]);
  // Git keeps a file that it tracks, whatever `.gitignore` says.
  for (const path of chosen ? [...tracked, chosen] : tracked) {
    if (!paths.has(path) && (await isPlainFile(join(root, path)))) paths.add(path);
  }
  return onDisk(root, [...paths].sort());
}

export function onDisk(root: string, paths: string[]): Source {
  return {
    paths,
    size: async (path) => (await stat(join(root, path))).size,
    async read(paths) {
      const files = new Map<string, Buffer>();
      for (const path of paths) files.set(path, await readFile(join(root, path)));
      return files;
    },
  };
}

/** `folder` is empty or ends in a slash. `inherited` has the nearest `.gitignore` first. */
async function walk(root: string, folder: string, inherited: Rules[], paths: Set<string>): Promise<void> {
  const entries = await readdir(join(root, folder), { withFileTypes: true });
  // Git stores none of the files of a repository inside another.
  if (folder !== '' && entries.some((entry) => entry.name === '.git')) return;
  const rules = inherited.map((outer) => admit(folder, outer));
  if (entries.some((entry) => entry.name === '.gitignore' && entry.isFile())) {
    const text = await readFile(join(root, folder, '.gitignore'), 'utf8');
    rules.unshift({ folder, patterns: ignore(AS_GIT).add(text) });
  }
  for (const entry of entries) {
    const path = folder + entry.name;
    if (NEVER_WALKED.has(entry.name)) continue;
    if (entry.isFile() && !isIgnored(path, rules)) paths.add(path);
    if (entry.isDirectory() && !isIgnored(`${path}/`, rules)) await walk(root, `${path}/`, rules, paths);
  }
}

/** A folder that a nearer `.gitignore` brought back must not have its files excluded, by this one, on its account. */
function admit(folder: string, rules: Rules): Rules {
  const below = folder.slice(rules.folder.length);
  if (!rules.patterns.ignores(below)) return rules;
  const foldersAtThatDepth = `/${below.replace(/[^/]+/g, '*')}`;
  return { ...rules, patterns: ignore(AS_GIT).add(rules.patterns).add(`!${foldersAtThatDepth}`) };
}

function isIgnored(path: string, rules: Rules[]): boolean {
  for (const { folder, patterns } of rules) {
    const { ignored, unignored } = patterns.test(path.slice(folder.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** Whether a file exists, with no symbolic link on the way to it. */
async function isPlainFile(path: string): Promise<boolean> {
  const resolved = await realpath(path).catch(() => undefined);
  return resolved === path && (await stat(path)).isFile();
}
