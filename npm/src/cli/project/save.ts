// How every command writes to a project.
import { accessSync, constants, existsSync, lstatSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { checkPath } from '../../core/arguments.js';
import { type Files, RemitError } from '../../index.js';
import { gitRecords } from '../../node/git.js';
import type { Checkout } from './checkout.js';
import { commit, recover, type Step, textAt } from './transaction.js';
import { claimsIn, withLock } from './write-lock.js';

export interface SaveOptions {
  /** Refuses, with the code `uncommitted-changes`, unless git could bring back each file that is changed or deleted. */
  requireCommitted?: boolean;
}

/** Of any number of runs at once one succeeds, so this is also how many can. */
const MOST_TRIES = 50;

class Outdated extends RemitError {
  constructor(file: string) {
    super('write-failed', `Nothing was saved, because \`${file}\` changed after it was read. Run the command again.`);
  }
}

/** Opens a project for `work`, which saves it, and starts over if someone else saved first. */
export async function editing<T>(open: () => Promise<Checkout>, work: (checkout: Checkout) => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries += 1) {
    const checkout = await open();
    try {
      // A save that was killed halfway must not be taken for the project.
      if (claimsIn(placesOf(checkout).lock).length > 0) await save(checkout, checkout.project.files());
      return await work(checkout);
    } catch (error) {
      if (!(error instanceof Outdated) || tries === MOST_TRIES) throw error;
    }
  }
}

/**
 * Makes the project on disk hold `files`: it writes those that differ or are new, and deletes those that are left out.
 * It changes all of them or none, and none if any file has changed since it was read.
 */
export async function save(checkout: Checkout, files: Readonly<Files>, options: SaveOptions = {}): Promise<void> {
  const read = checkout.project.files();
  try {
    const places = placesOf(checkout);
    const changes = stepsBetween(places, read, files);
    if (options.requireCommitted && changes.length > 0) await requireCommitted(places, changes);
    await withLock(places.lock, ({ folder, abandoned }) => {
      for (const other of abandoned) recover(other);
      for (const [file, text] of Object.entries(read)) {
        if (text !== null && textAt(join(places.root, file)) !== text) throw new Outdated(file);
      }
      for (const step of changes) checkWritable(places, step);
      commit(folder, changes);
    });
  } catch (cause) {
    if (cause instanceof RemitError) throw cause;
    throw new RemitError('write-failed', `Nothing was saved: ${(cause as Error).message}`, { cause });
  }
}

interface Places {
  root: string;
  /** The top of the repository, or with none the project's root. Nothing outside it is written. */
  top: string;
  lock: string;
}

function placesOf(checkout: Checkout): Places {
  const root = realpathSync(checkout.root);
  let top = root;
  while (!existsSync(join(top, '.git'))) {
    if (top === dirname(top)) return { root, top: root, lock: root };
    top = dirname(top);
  }
  // In git's own folder, not even a power cut leaves anything among the project's files.
  const git = join(top, '.git');
  const stats = statSync(git);
  return { root, top, lock: stats.isDirectory() && stats.dev === statSync(root).dev && mayWrite(git) ? git : root };
}

function stepsBetween(places: Places, read: Files, files: Readonly<Files>): Step[] {
  const [old, wanted] = [new Map(Object.entries(read)), new Map(Object.entries(files))];
  const steps = new Map<string, Step>();
  for (const file of new Set([...old.keys(), ...wanted.keys()])) {
    const [before, after] = [old.get(file), wanted.get(file)];
    if (before === after) continue;
    if (before === null || after === null) throw new Error(`\`${file}\` was not read, so its contents would be lost.`);
    const target = targetOf(places, file, after === undefined);
    if (steps.has(target) && steps.get(target)?.after !== after) {
      throw new Error(`a symbolic link gives \`${file}\` two names, and they would need different texts.`);
    }
    steps.set(target, { target, before, after });
  }
  return [...steps.values()];
}

/** The file that a path leads to. Deleting a link removes the link, and not what it stands for. */
function targetOf({ root, top }: Places, file: string, isDeleted: boolean): string {
  checkPath(file, 'file');
  const path = join(root, file);
  const target = isDeleted ? join(resolved(dirname(path)), basename(path)) : resolved(path);
  const segments = relative(top, target).toLowerCase().split(sep);
  if (target.startsWith(join(top, sep)) && !segments.includes('.git')) return target;
  throw new Error(`\`${file}\` leads outside the repository's files, through a symbolic link or by its name.`);
}

/** `path` with no symbolic link in it. Its last parts need not exist. */
function resolved(path: string): string {
  return lstatSync(path, { throwIfNoEntry: false })
    ? realpathSync(path)
    : join(resolved(dirname(path)), basename(path));
}

function checkWritable({ root }: Places, { target, before }: Step): void {
  const file = relative(root, target);
  if (before !== undefined && !mayWrite(target)) throw new Error(`\`${file}\` is read-only.`);
  if (before === undefined && existsSync(target)) {
    throw new Error(`\`${file}\` exists already. Remit does not read what \`.gitignore\` excludes.`);
  }
}

function mayWrite(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

async function requireCommitted({ root, top }: Places, steps: Step[]): Promise<void> {
  const refusal = (problem: string) => new RemitError('uncommitted-changes', `Nothing was saved, because ${problem}.`);
  if (!existsSync(join(top, '.git'))) throw refusal('the project is in no git repository, which could undo the change');
  const paths = steps.map(({ target }) => `:(literal)${relative(top, target).replaceAll(sep, '/')}`);
  const status = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignored', '--', ...paths];
  const files = (await gitRecords(top, status)).map((record) => `\`${relative(root, join(top, record.slice(3)))}\``);
  if (files.length > 0) throw refusal(`changes to ${files.join(', ')} are not committed. Commit or stash them first`);
}
