import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve } from 'node:path';
import type { Command } from 'commander';
import { type Location, openProject, type Project, RemitError } from '../../index.js';
import { readProject } from '../../node/read-project.js';

export interface WhereFlags {
  dir?: string;
  file?: string;
}

export const FILE_HELP = 'the manifest, if it is not kortix.yaml, kortix.yml or kortix.toml';

/** Adds the flags that every command on a project takes. */
export function onProject(command: Command): Command {
  return command
    .option('-C, --dir <dir>', "the project's folder (default: the current one)")
    .option('--file <path>', FILE_HELP)
    .option('--json', 'print the answer as one line of JSON');
}

export class MissingManifest extends RemitError {
  readonly path: string;

  constructor(path: string, problem: string) {
    super('missing-manifest', `\`${fromHere(path)}\` ${problem}`);
    this.path = path;
  }
}

function fromHere(path: string): string {
  const near = relative('.', path);
  return near.startsWith('..') ? path : near;
}

/** A project in the working tree. Its root is the folder of its manifest. */
export class Checkout {
  private constructor(
    readonly root: string,
    readonly project: Project,
  ) {}

  static async open(flags: WhereFlags): Promise<Checkout> {
    const path = await findManifest(flags);
    if (!(await stat(path).catch(() => undefined))) {
      throw new MissingManifest(path, "does not exist. Run this in a Kortix project, or name the project's folder.");
    }
    const [root, manifest] = [dirname(path), basename(path)];
    const project = openProject(await readProject(root, { manifest }), { manifest });
    if (project.get(manifest) !== undefined) return new Checkout(root, project);
    throw new RemitError('read-failed', `\`${fromHere(path)}\` is a symbolic link or a folder. Name the file itself.`);
  }

  /** A file's path as the person at the terminal would type it. */
  path(file: string): string {
    return fromHere(join(this.root, file));
  }

  place({ file, range }: Location): string {
    return `${this.path(file)}:${range.start.line}:${range.start.column}`;
  }
}

async function findManifest({ dir = '.', file }: WhereFlags): Promise<string> {
  if (file !== undefined) return resolve(dir, file);
  if ((await stat(dir).catch(() => undefined))?.isFile()) return resolve(dir);
  // The top level alone settles this, so a folder that holds no project is never walked.
  const names = await readdir(dir).catch(() => []);
  return resolve(dir, openProject(Object.fromEntries(names.map((name) => [name, null]))).manifestPath);
}
