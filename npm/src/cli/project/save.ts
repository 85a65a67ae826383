import { randomUUID } from 'node:crypto';
import { access, chmod, constants, lstat, mkdir, readFile, realpath, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { checkPath } from '../../core/arguments.js';
import { applyEdits, type Edit, RemitError } from '../../index.js';
import type { Checkout } from './checkout.js';

/**
 * Makes edits to the files on disk. Each file is replaced atomically, and none is until all of them have
 * been written beside their places.
 */
export async function save(checkout: Checkout, edits: Edit[]): Promise<void> {
  const edited = applyEdits(checkout.project.files(), edits);
  const root = await realpath(checkout.root);
  const staged = new Map<string, string>();
  try {
    for (const file of new Set(edits.map((edit) => edit.file))) {
      const target = join(root, file);
      const mode = await modeIfReplaceable(root, file, checkout.project.get(file));
      await mkdir(dirname(target), { recursive: true });
      const temporary = join(dirname(target), `.${basename(target)}.${randomUUID()}.tmp`);
      staged.set(temporary, target);
      await writeFile(temporary, edited[file] ?? '', { flag: 'wx', flush: true, mode });
      // The umask has narrowed it.
      if (mode !== undefined) await chmod(temporary, mode);
    }
    for (const [temporary, target] of staged) await rename(temporary, target);
  } catch (cause) {
    await Promise.all([...staged.keys()].map((temporary) => rm(temporary, { force: true })));
    throw new RemitError('write-failed', `The changes cannot be saved: ${(cause as Error).message}`, { cause });
  }
}

/** The mode of a file that still holds the text that was `read`; nothing for one that is still to be made. */
async function modeIfReplaceable(root: string, file: string, read?: string | null): Promise<number | undefined> {
  checkPath(file, 'file');
  let path = root;
  let mode: number | undefined;
  for (const segment of file.split('/')) {
    path = join(path, segment);
    const stats = await lstat(path).catch(() => undefined);
    if (stats?.isSymbolicLink()) throw new Error(`\`${file}\` is, or lies behind, a symbolic link.`);
    mode = stats?.mode;
  }
  if (read === undefined) {
    if (mode === undefined) return undefined;
    throw new Error(`\`${file}\` exists already. Remit does not read what \`.gitignore\` excludes.`);
  }
  await access(path, constants.W_OK);
  if ((await readFile(path, 'utf8')) !== read) throw new Error(`\`${file}\` has changed since it was read.`);
  return mode;
}
