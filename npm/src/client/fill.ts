// Loads a live project's files into a `Project`. A `Project` reports an absent agent file as missing, and its agent as
// running without rules, so such a file is left out only where the host has shown that it does not exist.
import { RemitError } from '../error.js';
import { ApiError } from './errors.js';
import type { ProjectCalls } from './project-calls.js';
import type { Fillable, FillOptions, FillResult, KortixProject } from './types/projects.js';

/** The host cuts a listing here, and has no next page. */
const LONGEST_LISTING = 1000;
/** Where a project keeps its configuration unless it says otherwise. */
const USUAL_FOLDERS = ['.kortix', 'agents', 'harnesses', 'skills'];
const MANIFEST_NAMES = ['kortix.yaml', 'kortix.yml', 'kortix.toml'];
const READS_AT_ONCE = 6;

/** What the host shows of a project. Paths are the `Project`'s, from the manifest's folder. */
interface Survey {
  files: Map<string, string | null>;
  /** Whether the viewer may read files at all. */
  readable: boolean;
  /** Whether `files` holds every file that the viewer may see. */
  whole: boolean;
}

/** The paths that the latest fill put in each project. */
const filled = new WeakMap<Fillable, Set<string>>();

export async function fill(host: ProjectCalls, target: Fillable, options: FillOptions = {}): Promise<FillResult> {
  if (typeof target?.needs !== 'function') {
    throw new RemitError('invalid-argument', 'fill takes a Project, such as the one that openProject({}) gives.');
  }
  const paths = new Set(filled.get(target));
  filled.set(target, paths);
  /** Awaits `work`, unless a later fill has taken over: the two must not mix their files. */
  const stillMine = async <T>(work: Promise<T>): Promise<T> => {
    const value = await work;
    if (filled.get(target) === paths) return value;
    throw new ApiError('A later fill of this project replaced this one.', { name: 'AbortError', code: 'ABORTED' });
  };
  const set = (path: string, text: string | null) => {
    paths.add(path);
    target.set(path, text);
  };
  const remove = (path: string) => {
    paths.delete(path);
    target.delete(path);
  };

  const project = await host.get({ ...options, ref: undefined } as FillOptions);
  const layout = layoutOf(project);
  const { files, readable, whole } = await stillMine(survey(host, project, layout, options));
  for (const path of [...paths]) if (!files.has(path)) remove(path);
  for (const [path, text] of files) set(path, text);

  // A host answers 404 for a hidden file as for a missing one, and only from a manager is nothing hidden.
  const seesAll = readable && project.effective_project_role === 'manager';
  const asked = new Set<string>();
  for (;;) {
    for (const file of whole && seesAll ? [] : agentFiles(target)) {
      if (!paths.has(file) && !asked.has(file)) set(file, null);
    }
    const wanted = target.needs().filter((path) => !asked.has(path));
    if (!readable || wanted.length === 0) break;
    const reads = wanted.slice(0, READS_AT_ONCE).map(async (path) => {
      asked.add(path);
      return { path, outcome: await read(host, layout.toHost(path), options) };
    });
    for (const { path, outcome } of await stillMine(Promise.all(reads))) {
      if (typeof outcome === 'string') set(path, outcome);
      else if (outcome === 404 && seesAll && !files.has(path)) remove(path);
    }
  }
  const unreadable = target.needs();
  return { complete: whole && unreadable.length === 0, unreadable };
}

/** Where each agent's file is, or would be. In version 1, an agent names no file until there is one. */
function agentFiles(target: Fillable): string[] {
  const usual = (name: string) => (target.format === 'v1' ? `agents/${name}.md` : undefined);
  return (target.agents?.() ?? []).map(({ name, file }) => file ?? usual(name)).filter(isRepositoryPath);
}

/** A broken manifest can name a path that no repository holds, and that a `Project` refuses. */
function isRepositoryPath(path: unknown): path is string {
  return typeof path === 'string' && path.split('/').every((segment) => !['', '.', '..'].includes(segment));
}

type Layout = ReturnType<typeof layoutOf>;

/** Maps repository paths to a `Project`'s, whose root is the manifest's folder and whose manifest has a usual name. */
function layoutOf({ manifest_path: hostManifest }: KortixProject) {
  if (typeof hostManifest !== 'string') throw unexpected('a project');
  const root = hostManifest.slice(0, hostManifest.lastIndexOf('/') + 1);
  const name = hostManifest.slice(root.length);
  const isUsual = MANIFEST_NAMES.includes(name);
  const manifest = isUsual ? name : /\.ya?ml$/i.test(name) ? 'kortix.yaml' : 'kortix.toml';
  return {
    root,
    manifest,
    toHost: (path: string) => (path === manifest ? hostManifest : root + path),
    /** `undefined` for a file outside the project, and for a manifest that the host does not use. */
    fromHost(path: string): string | undefined {
      if (path === hostManifest) return manifest;
      const inside = path.startsWith(root) ? path.slice(root.length) : undefined;
      return inside && (isUsual || !MANIFEST_NAMES.includes(inside)) ? inside : undefined;
    },
  };
}

async function survey(
  host: ProjectCalls,
  project: KortixProject,
  layout: Layout,
  options: FillOptions,
): Promise<Survey> {
  const files: Survey['files'] = new Map();
  const add = (entries: { path: string }[] | undefined) => {
    for (const entry of entries ?? []) {
      const path = isRepositoryPath(entry.path) && layout.fromHost(entry.path);
      if (path) files.set(path, null);
    }
  };
  const list = async (folder: string) => {
    const entries = await host.files.list({ ...options, path: (layout.root + folder).replace(/\/$/, '') });
    if (!Array.isArray(entries)) throw unexpected('a list of files');
    add(entries);
    return entries.length;
  };
  // The host's own reading of the project is of the default branch, and must not stand in for another.
  const isDefaultBranch = !options.ref || options.ref === project.default_branch;

  const count = await list('').catch((error) => {
    if (isDefaultBranch && error instanceof ApiError && error.status === 403) return 0;
    throw error;
  });
  const readable = count > 0;
  if (readable && count < LONGEST_LISTING) return { files, readable, whole: true };

  if (readable) await Promise.all(USUAL_FOLDERS.map(list));
  if (!MANIFEST_NAMES.some((name) => files.has(name))) files.set(layout.manifest, null);
  if (isDefaultBranch) {
    const { config } = await host.detail({ ...options, ref: undefined } as FillOptions);
    for (const entries of [config?.agents, config?.skills, config?.commands]) add(entries);
    if (!readable) files.set(layout.manifest, config?.manifest_raw ?? null);
  }
  return { files, readable, whole: false };
}

/** A file's text, or the status with which the host withholds it. */
async function read(host: ProjectCalls, path: string, options: FillOptions): Promise<string | 403 | 404> {
  try {
    const file = await host.files.read(path, options.ref, { ...options, ref: undefined } as FillOptions);
    if (typeof file?.content !== 'string') throw unexpected('a file');
    return file.content;
  } catch (error) {
    if (error instanceof ApiError && (error.status === 403 || error.status === 404)) return error.status;
    throw error;
  }
}

function unexpected(wanted: string): ApiError {
  return new ApiError(`The reply is not ${wanted}.`, { code: 'UNEXPECTED_REPLY' });
}
