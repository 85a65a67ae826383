import { type Files, openProject, type Project } from 'agent-remit';
import { attempt } from '../attempt';
import { DEFAULT_CHOICES } from './choices';
import { type Draft, DraftError } from './draft';

const SKIPPED = /(^|\/)(\.git|node_modules)\//;
const MAX_FILE_BYTES = 2 * 1024 * 1024;

/** A folder that the visitor picked. Only the files that a project asks for are ever read. */
export class Folder {
  readonly #name: string;
  readonly #files = new Map<string, File>();

  constructor(picked: readonly File[]) {
    this.#name = picked[0]?.webkitRelativePath.split('/')[0] ?? '';
    for (const file of picked) {
      const path = file.webkitRelativePath.slice(this.#name.length + 1);
      if (!SKIPPED.test(path)) this.#files.set(path, file);
    }
  }

  async draft(): Promise<Draft> {
    const project = openProject(Object.fromEntries([...this.#files.keys()].map((path) => [path, null])));
    try {
      if (!this.#files.has(project.manifestPath)) {
        throw new DraftError('there is no `kortix.yaml`, `kortix.yml` or `kortix.toml` at its top');
      }
      await this.supply(project);
      const files: Files = project.files();
      return { name: this.#name, base: files, files, choices: DEFAULT_CHOICES };
    } finally {
      project.dispose();
    }
  }

  /** Reads what `project` needs, and what that names in turn. Each text also goes to `base`, since it is no edit. */
  async supply(project: Project, base?: Project): Promise<void> {
    for (;;) {
      const path = project.needs({ review: true }).find((needed) => this.#files.has(needed));
      if (path === undefined) return;
      const text = await this.#take(path);
      for (const side of [base, project]) if (side?.get(path) === null) side.set(path, text);
    }
  }

  async #take(path: string): Promise<string> {
    const file = this.#files.get(path) as File;
    this.#files.delete(path);
    if (file.size > MAX_FILE_BYTES) throw new DraftError(`\`${path}\` is larger than 2 MiB`);
    const bytes = await file.arrayBuffer();
    // A byte order mark is kept, since Kortix stumbles over some and Remit says so.
    const decoded = attempt(() => new TextDecoder('utf-8', { ignoreBOM: true, fatal: true }).decode(bytes)).value;
    // UTF-16 can pass for UTF-8, with a zero in every other byte.
    if (decoded === undefined || decoded.includes('\0')) throw new DraftError(`\`${path}\` is not UTF-8 text`);
    return decoded;
  }
}
