// Changes several files, all or none. The old and the new text of each wait in the lock's folder, beside a journal from
// which the next writer can undo what a killed one began.
import {
  chmodSync,
  chownSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { RemitError } from '../../error.js';

/** What happens to the file at an absolute path. It is made if it has no `before`, and deleted if it has no `after`. */
export interface Step {
  target: string;
  before?: string;
  after?: string;
}

interface Journal {
  /** Which folder it was written in. One that came with a clone or an archive is not obeyed. */
  folder: string;
  steps: Step[];
}

export function commit(folder: string, unordered: Step[]): void {
  // Deleting comes last, so that a project is never without its manifest.
  const steps = unordered.toSorted((a, b) => Number(a.after === undefined) - Number(b.after === undefined));
  for (const [index, { target, before, after }] of steps.entries()) {
    if (after === undefined) continue;
    stage(join(folder, `new-${index}`), after, target);
    if (before !== undefined) stage(join(folder, `old-${index}`), before, target);
  }
  const journal: Journal = { folder: identityOf(folder), steps };
  writeFileSync(join(folder, 'draft'), JSON.stringify(journal), { flush: true, mode: 0o600 });
  renameSync(join(folder, 'draft'), join(folder, 'journal'));
  try {
    for (const [index, { target, after }] of steps.entries()) {
      if (after === undefined) renameSync(target, join(folder, `old-${index}`));
      else put(join(folder, `new-${index}`), target);
    }
  } catch (error) {
    try {
      undo(folder, steps);
    } catch (cause) {
      const files = steps.map(({ target }) => `\`${target}\``).join(', ');
      const problem = `Saving failed (${(error as Error).message}), and could not be undone. Check ${files}.`;
      throw new RemitError('write-failed', problem, { cause });
    }
    throw error;
  }
  for (const { target } of steps) prune(target);
}

/** Clears away a killed writer's folder. What it half did is undone, unless one of the files has changed since. */
export function recover(folder: string): void {
  const journal: Journal | null = JSON.parse(textAt(join(folder, 'journal')) ?? 'null');
  if (journal && journal.folder === identityOf(folder)) {
    const left = journal.steps.filter(({ target, after }) => textAt(target) !== after);
    if (left.length > 0 && left.every(({ target, before }) => textAt(target) === before)) undo(folder, journal.steps);
    for (const { target } of journal.steps) prune(target);
  }
  rmSync(folder, { recursive: true, force: true });
}

/** Nothing if there is no such file. */
export function textAt(path: string): string | undefined {
  return existsSync(path) ? readFileSync(path, 'utf8') : undefined;
}

/** Removes the folders above a path that are empty, as git would. */
function prune(path: string): void {
  try {
    for (let folder = dirname(path); ; folder = dirname(folder)) rmdirSync(folder);
  } catch {
    // This one is not empty.
  }
}

function identityOf(folder: string): string {
  const { dev, ino } = lstatSync(folder, { bigint: true });
  return `${dev}:${ino}`;
}

function undo(folder: string, steps: Step[]): void {
  for (const [index, { target, before, after }] of [...steps.entries()].reverse()) {
    const old = join(folder, `old-${index}`);
    if (before === undefined) {
      if (textAt(target) === after) rmSync(target);
      prune(target);
    } else if (textAt(target) !== before) {
      if (existsSync(target)) put(old, target);
      else renameSync(old, target);
    }
  }
}

/** Writes a file with the mode and owner of `target`, or for a new one the owner of its folder. */
function stage(path: string, text: string, target: string): void {
  const existing = statSync(target, { throwIfNoEntry: false });
  writeFileSync(path, text, { flush: true, mode: existing?.mode });
  giveTo(existing ?? statSync(nearestFolder(target)), path);
  // The umask has narrowed it.
  if (existing) chmodSync(path, existing.mode);
}

function put(staged: string, target: string): void {
  const existing = statSync(target, { throwIfNoEntry: false });
  if (!existing) makeFolder(dirname(target));
  const { uid, gid } = statSync(staged);
  try {
    if (!existing || (existing.uid === uid && existing.gid === gid && existing.nlink === 1)) {
      renameSync(staged, target);
      return;
    }
  } catch (error) {
    if (!['EXDEV', 'EBUSY'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
  }
  // Replacing would lose its owner or its hard links, or it is mounted from elsewhere.
  writeFileSync(target, readFileSync(staged), { flush: true });
}

function makeFolder(path: string): void {
  if (existsSync(path)) return;
  makeFolder(dirname(path));
  mkdirSync(path);
  giveTo(statSync(dirname(path)), path);
}

function nearestFolder(path: string): string {
  return existsSync(dirname(path)) ? dirname(path) : nearestFolder(dirname(path));
}

function giveTo({ uid, gid }: Stats, path: string): void {
  try {
    chownSync(path, uid, gid);
  } catch {
    // Only root may give a file away.
  }
}
