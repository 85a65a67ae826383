import { lstat, readdir, stat } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { type Agent, type AgentOptions, type Location, openProject, type Project, RemitError } from '../../index.js';
import { type Listed, listProject, readOneFile } from '../../node/read-project.js';
import type { ProjectFlags } from './flags.js';
import { count } from './terminal.js';

export class MissingManifest extends RemitError {
  readonly path: string;

  constructor(path: string) {
    const advice = "Run this in a Kortix project, or name the project's folder.";
    super('missing-manifest', `\`${fromHere(path)}\` does not exist. ${advice}`);
    this.path = path;
  }
}

function fromHere(path: string): string {
  const near = relative('.', path);
  return near.startsWith('..') ? path : near;
}

/** A project in the working tree. Its root is the folder of its manifest. */
export class Checkout {
  readonly project: Project;
  /** Loads what the project needs, such as the files that an edit has brought into it. */
  readonly load: Listed['load'];

  private constructor(
    readonly root: string,
    { project, load }: Listed,
    /** The text of an agent file or a `SKILL.md` that was named in place of a manifest. */
    readonly loneText?: string,
  ) {
    this.project = project;
    this.load = load;
  }

  static async open(flags: ProjectFlags): Promise<Checkout> {
    const path = await findManifest(flags);
    if (!(await stat(path).catch(() => undefined))) throw new MissingManifest(path);
    if (/\.md$/i.test(path)) return Checkout.#ofOneFile(path);
    return Checkout.#read(path, false);
  }

  /** With the agent files that no entry declares, which are otherwise read only if there are team rules. */
  static async openForProof(flags: ProjectFlags): Promise<Checkout> {
    const checkout = await Checkout.openForReview(flags);
    checkout.requireManifest();
    return checkout;
  }

  /** With the files that a review compares, and whether or not there is a manifest. */
  static async openForReview(flags: ProjectFlags): Promise<Checkout> {
    return Checkout.#read(await findManifest(flags), true);
  }

  static async #read(path: string, review: boolean): Promise<Checkout> {
    const [root, manifest] = [dirname(path), basename(path)];
    const listed = await listProject(root, { manifest, withIds: review });
    await listed.load({ review });
    if (typeof listed.project.get(manifest) !== 'string' && (await lstat(path).catch(() => undefined))) {
      const problem = 'is a folder, or a symbolic link that leads to none of the files of this repository';
      throw new RemitError('read-failed', `\`${fromHere(path)}\` ${problem}. Name the file itself.`);
    }
    return new Checkout(root, listed);
  }

  /** The file keeps its folder in its path, since that is the name of a skill. */
  static #ofOneFile(path: string): Checkout {
    const root = dirname(dirname(path));
    const manifest = relative(root, path).replaceAll(sep, '/');
    const text = readOneFile(root, manifest);
    const project = openProject({ [manifest]: text }, { manifest });
    return new Checkout(root, { project, load: async () => {} }, text);
  }

  /** An error elsewhere may hide an agent, or stop Kortix from taking the project at all. */
  errorNotice(): string[] {
    const { length } = this.project.validate().diagnostics.filter(({ severity }) => severity === 'error');
    return length > 0 ? [`The project has ${count(length, 'error')}. Run \`remit validate\`.`] : [];
  }

  agent(name: string, options?: AgentOptions): Agent {
    try {
      return this.project.agent(name, options);
    } catch (error) {
      if (!(error instanceof RemitError && error.code === 'unknown-agent')) throw error;
      throw new RemitError(error.code, [error.message, ...this.errorNotice()].join(' '));
    }
  }

  requireManifest(): void {
    const { manifestPath } = this.project;
    if (this.project.get(manifestPath) === undefined) throw new MissingManifest(join(this.root, manifestPath));
  }

  /** A file's path as the person at the terminal would type it. */
  path(file: string): string {
    return fromHere(join(this.root, file));
  }

  place({ file, range }: Location): string {
    return `${this.path(file)}:${range.start.line}:${range.start.column}`;
  }
}

async function findManifest({ dir = '.', manifest }: ProjectFlags): Promise<string> {
  if (manifest !== undefined) return resolve(dir, manifest);
  if ((await stat(dir).catch(() => undefined))?.isFile()) return resolve(dir);
  // The top level alone settles this, so a folder that holds no project is never walked.
  const names = await readdir(dir).catch(() => []);
  return resolve(dir, openProject(Object.fromEntries(names.map((name) => [name, null]))).manifestPath);
}
