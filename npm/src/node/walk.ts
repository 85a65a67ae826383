import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import type { Kind } from './tree.js';

const NEVER_WALKED = new Set(['.git', 'node_modules']);
const AS_GIT = { ignorecase: false, allowRelativePaths: true };

/** One `.gitignore`, and the folder that its patterns start from. */
interface Rules {
  folder: string;
  patterns: Ignore;
}

/** The files and links in `start` that are not `known`, and that no `.gitignore` from there down excludes. */
export async function walk(top: string, start: string, known: { has(path: string): boolean }) {
  const found = new Map<string, Kind>();
  /** `inherited` has the nearest `.gitignore` first. */
  async function visit(folder: string, inherited: Rules[]): Promise<void> {
    const entries = await readdir(join(top, folder), { withFileTypes: true }).catch((error) => {
      // Git cannot add what it may not list, so no commit would hold it.
      if (folder === start || !['EACCES', 'EPERM', 'ENOENT'].includes(error.code)) throw error;
      return [];
    });
    // Git stores none of the files of a repository inside another.
    if (folder !== start && entries.some((entry) => entry.name === '.git')) return;
    const rules = inherited.map((outer) => admit(folder, outer));
    if (entries.some((entry) => entry.name === '.gitignore' && entry.isFile())) {
      const text = await readFile(join(top, folder, '.gitignore'), 'utf8').catch(() => '');
      rules.unshift({ folder, patterns: ignore(AS_GIT).add(text) });
    }
    const folders: string[] = [];
    for (const entry of entries) {
      const path = folder + entry.name;
      if (NEVER_WALKED.has(entry.name)) continue;
      const kind = kindOf(entry);
      if (kind && !known.has(path) && !isIgnored(path, rules)) found.set(path, kind);
      if (entry.isDirectory() && !isIgnored(`${path}/`, rules)) folders.push(`${path}/`);
    }
    await Promise.all(folders.map((inner) => visit(inner, rules)));
  }
  await visit(start, []);
  return found;
}

export function kindOf(entry: { isFile(): boolean; isSymbolicLink(): boolean }): Kind | undefined {
  if (entry.isSymbolicLink()) return 'link';
  return entry.isFile() ? 'file' : undefined;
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
