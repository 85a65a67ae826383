import { type Files, openProject, type Project } from 'agent-remit';
import { DEFAULT_CHOICES } from './choices';
import { type Draft, DraftError } from './draft';
import { readText } from './read-text';

const SKIPPED = /(^|\/)(\.git|node_modules)\//;

/** A folder that the visitor picked. Only the files that a project asks for are ever read. */
export class Folder {
  readonly #name: string;
  readonly #files = new Map<string, File>();
  readonly #begun = new Set<string>();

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
      this.checkHolds(project);
      await this.supply(project);
      const files: Files = project.files();
      return { name: this.#name, base: files, files, choices: DEFAULT_CHOICES };
    } finally {
      project.dispose();
    }
  }

  lists(path: string): boolean {
    return this.#files.has(path);
  }

  checkHolds({ manifestPath }: Project): void {
    if (this.lists(manifestPath)) return;
    throw new DraftError('there is no `kortix.yaml`, `kortix.yml` or `kortix.toml` at its top');
  }

  /** Reads what the sides of a project need, and what that names in turn. Each gets the text, since it is no edit. */
  async supply(...sides: Project[]): Promise<void> {
    for (;;) {
      const needed = sides.flatMap((side) => side.needs({ review: true }));
      const path = needed.find((path) => this.lists(path) && !this.#begun.has(path));
      if (path === undefined) return;
      this.#begun.add(path);
      const text = await readText(this.#files.get(path) as File, path);
      for (const side of sides) if (side.get(path) === null) side.set(path, text);
    }
  }
}
