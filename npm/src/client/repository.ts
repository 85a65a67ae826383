// A host's repository as a `Project` sees it: from the manifest's folder, and with a usual name for the manifest.
import { ApiError } from './errors.js';
import type { ProjectCalls } from './project-calls.js';
import type { CallOptions } from './types/client.js';
import type { FileContent, FileEntry, Fillable, KortixProject } from './types/projects.js';

/** The host cuts a listing here. */
const LONGEST_LISTING = 1000;
/** For one repository. Past this, only the folders that Kortix loads from are looked into. */
const MOST_LISTINGS = 300;
export const READS_AT_ONCE = 6;

/** Why a host does not give a file: it may not be read, it is missing or hidden, or it is too large. */
export type Withheld = 403 | 404 | 413;

export interface Listing {
  paths: Set<string>;
  /** Whether `paths` has every file that the viewer may see. */
  whole: boolean;
}

export class Repository {
  readonly calls: ProjectCalls;
  readonly project: KortixProject;
  readonly options: CallOptions;
  /** The `Project`'s name for the host's manifest. */
  readonly manifest: string;
  readonly #root: string;
  /** Files that a `Project` would take for its manifest, although the host does not. */
  readonly #decoys: string[];

  static async open(calls: ProjectCalls, target: Fillable, options: CallOptions): Promise<Repository> {
    const project = await calls.get(options);
    if (typeof project?.manifest_path !== 'string') throw unexpected('a project');
    if (project.manifest_path === '') {
      const message = "The host hides this project's files from this token: its session has no repository access.";
      throw new ApiError(message, { code: 'NO_REPOSITORY_ACCESS' });
    }
    return new Repository(calls, project, target, options);
  }

  private constructor(calls: ProjectCalls, project: KortixProject, target: Fillable, options: CallOptions) {
    this.calls = calls;
    this.project = project;
    this.options = options;
    this.#root = project.manifest_path.slice(0, project.manifest_path.lastIndexOf('/') + 1);
    const name = project.manifest_path.slice(this.#root.length);
    const { manifests } = target.layout();
    const extension = name.slice(name.lastIndexOf('.')).toLowerCase();
    const alike = manifests.find((usual) => usual.endsWith(extension));
    this.manifest = manifests.includes(name) ? name : (alike ?? target.manifestPath);
    this.#decoys = manifests.includes(name) ? [] : manifests;
  }

  toHost(path: string): string {
    return path === this.manifest ? this.project.manifest_path : this.#root + path;
  }

  /** `undefined` for a file outside the project, and for a manifest that the host does not use. */
  fromHost(path: unknown): string | undefined {
    if (path === this.project.manifest_path) return this.manifest;
    // A host's summary repeats the manifest, which can name a path that no repository holds.
    if (typeof path !== 'string' || path.split('/').some((segment) => ['', '.', '..'].includes(segment))) return;
    const inside = path.startsWith(this.#root) ? path.slice(this.#root.length) : undefined;
    return inside && !this.#decoys.includes(inside) ? inside : undefined;
  }

  /** The files at any depth below `folders`. Where the host cuts a listing, the folders in it are listed one by one. */
  async list(ref: string | undefined, folders = ['']): Promise<Listing> {
    const listing: Listing = { paths: new Set(), whole: true };
    const pending = folders.map((folder) => (this.#root + folder).replace(/\/$/, ''));
    let left = MOST_LISTINGS;
    const add = (entry: FileEntry) => {
      const path = this.fromHost(entry?.path);
      if (path) listing.paths.add(path);
    };
    /** Whether the folder could be listed. Git has no empty folder, so no files means that the host has failed. */
    const visit = async (path: string): Promise<boolean> => {
      left -= 1;
      const files = await this.calls.files.list({ ...this.options, ref, path });
      if (!Array.isArray(files)) throw unexpected('a list of files');
      files.forEach(add);
      if (files.length < LONGEST_LISTING) return files.length > 0;
      for (let cursor: string | undefined; left-- > 0; ) {
        const page = await this.calls.files.listDirectory({ ...this.options, ref, path, cursor });
        // An older host does not know `depth`, and sends the cut listing again.
        if (!Array.isArray(page?.entries)) return false;
        for (const entry of page.entries) {
          if (entry.type === 'file') add(entry);
          else pending.push(entry.path);
        }
        if (!page.next_cursor) return !page.truncated;
        cursor = page.next_cursor;
      }
      return false;
    };
    while (pending.length > 0 && left > 0) {
      const listed = await Promise.all(pending.splice(0, READS_AT_ONCE).map(visit));
      if (listed.includes(false)) listing.whole = false;
    }
    return { ...listing, whole: listing.whole && pending.length === 0 };
  }

  async read(path: string, ref: string | undefined): Promise<FileContent | Withheld> {
    try {
      const file = await this.calls.files.read(this.toHost(path), ref, this.options);
      if (typeof file?.content !== 'string') throw unexpected('a file');
      return file;
    } catch (error) {
      const status = error instanceof ApiError ? error.status : undefined;
      if (status === 403 || status === 404 || status === 413) return status;
      throw error;
    }
  }

  async readText(path: string, ref: string | undefined): Promise<string | Withheld> {
    const file = await this.read(path, ref);
    return typeof file === 'number' ? file : file.content;
  }
}

export function unexpected(wanted: string): ApiError {
  return new ApiError(`The reply is not ${wanted}.`, { code: 'UNEXPECTED_REPLY' });
}
