// Loads the two sides that Kortix judges a merge by: the base's tip, and what merging would make of it.
import { RemitError } from '../error.js';
import { sourceAt } from './fill.js';
import { checkProject, Loader, type Source } from './loader.js';
import type { ProjectCalls } from './project-calls.js';
import { Repository, unexpected } from './repository.js';
import type { ChangeRequestDiff, ChangeRequestId, LoadedChangeRequest } from './types/change-requests.js';
import type { CallOptions } from './types/client.js';
import type { Fillable } from './types/projects.js';
import { wasm } from './wasm.js';

export async function loadChangeRequest<Project extends Fillable>(
  calls: ProjectCalls,
  id: ChangeRequestId,
  open: (files: Record<string, never>) => Project,
  options: CallOptions = {},
): Promise<LoadedChangeRequest<Project>> {
  if (typeof open !== 'function') {
    throw new RemitError('invalid-argument', 'load takes an id, and then `openProject` of agent-remit.');
  }
  const [base, head] = [open({}), open({})];
  checkProject(base);
  const [{ change_request: changeRequest }, diff, repository] = await Promise.all([
    calls.changeRequests.get(id, options),
    calls.changeRequests.diff(id, options),
    Repository.open(calls, base, options),
  ]);
  if (!diff?.base_sha || !diff.head_sha || !Array.isArray(diff.files)) throw unexpected("a change request's diff");

  const at = remembering(repository);
  const load = async (sources: [Source, Source]) => {
    const [before, after] = await Promise.all([
      new Loader(base, diff.base_sha).load(repository, sources[0], true),
      new Loader(head, diff.head_sha).load(repository, sources[1], true),
    ]);
    const unreadable = [...new Set([...before.unreadable, ...after.unreadable])];
    return { changeRequest, diff, base, head, complete: before.complete && after.complete, unreadable };
  };
  const start = diff.merge_base ?? diff.base_sha;
  // No files can also mean that git failed, so then both sides are read and compared.
  if (diff.files.length === 0 || !diff.merge_base) {
    return { ...(await load([at(start), at(diff.head_sha)])), outdated: diff.merge_base !== diff.base_sha };
  }
  const merge = new Merge(repository, diff, at);
  const merged = await load(merge.onto(diff.base_sha));
  return merge.conflicts ? { ...(await load(merge.onto(start))), outdated: true } : { ...merged, outdated: false };
}

/** Sources that list and read nothing twice. A commit's files never change. */
function remembering(repository: Repository): (commit: string) => Source {
  const known = new Map<string, Promise<unknown>>();
  const once = <T>(key: unknown[], ask: () => Promise<T>) => {
    const name = JSON.stringify(key);
    if (!known.has(name)) known.set(name, ask());
    return known.get(name) as Promise<T>;
  };
  return (commit) => {
    const source = sourceAt(repository, commit);
    return {
      list: async (folders) => structuredClone(await once(['list', commit, folders], () => source.list(folders))),
      read: (path) => once(['read', commit, path], () => source.read(path)),
    };
  };
}

/** A change request's changes, to be laid over a commit. */
class Merge {
  /** Whether a file that was read was also changed on the base, in a way that does not merge. */
  conflicts = false;
  readonly #diff: ChangeRequestDiff;
  readonly #at: (commit: string) => Source;
  readonly #written = new Set<string>();
  readonly #removed = new Set<string>();
  /** The changed files that were there before, which a cut listing may lack. */
  readonly #earlier = new Set<string>();
  /** Git's ids of the changed files that were read, so that a review's `digest` is the one that the command gives. */
  readonly #revisions = new Map<string, string | undefined>();

  constructor(repository: Repository, diff: ChangeRequestDiff, at: (commit: string) => Source) {
    this.#diff = diff;
    this.#at = at;
    const note = (hostPath: string | null, ...sets: Set<string>[]) => {
      const path = repository.fromHost(hostPath);
      for (const set of sets) if (path) set.add(path);
    };
    for (const { path, old_path, status } of diff.files) {
      if (status === 'renamed') note(old_path, this.#removed, this.#earlier);
      if (status === 'deleted') note(path, this.#removed, this.#earlier);
      else if (['added', 'renamed', 'copied'].includes(status)) note(path, this.#written);
      else note(path, this.#written, this.#earlier);
    }
  }

  /** `commit`, and `commit` with the changes. A file that they leave alone has one id on both sides. */
  onto(commit: string): [Source, Source] {
    const plain = this.#at(commit);
    const before: Source = {
      read: plain.read,
      idOf: (path) => `${commit}:${path}`,
      list: async (folders) => {
        const listing = await plain.list(folders);
        // A listing that has failed stays empty, which is how a loader knows.
        if (!folders && !listing.whole && listing.paths.size > 0)
          for (const path of this.#earlier) listing.paths.add(path);
        return listing;
      },
    };
    const after: Source = {
      read: async (path) => {
        if (!this.#written.has(path)) return this.#removed.has(path) ? 404 : plain.read(path);
        const file = await this.#merged(path, commit);
        if (typeof file !== 'number') this.#revisions.set(path, file.revision);
        return file;
      },
      idOf: (path) => this.#revisions.get(path) ?? `${this.#written.has(path) ? this.#diff.head_sha : commit}:${path}`,
      list: async (folders) => {
        const listing = await plain.list(folders);
        for (const path of this.#removed) listing.paths.delete(path);
        for (const path of this.#written) listing.paths.add(path);
        return listing;
      },
    };
    return [before, after];
  }

  async #merged(path: string, commit: string): ReturnType<Source['read']> {
    const { merge_base, head_sha } = this.#diff;
    const read = (commit: string) => this.#at(commit).read(path);
    if (commit === merge_base) return read(head_sha);
    const versions = await Promise.all([read(String(merge_base)), read(commit), read(head_sha)]);
    const [ancestor, ours, theirs] = versions.map((file) => (typeof file === 'number' ? file : file.content));
    if (ours === theirs || (ours === ancestor && ours !== 413)) return versions[2];
    const content =
      typeof ancestor === 'string' && typeof ours === 'string' && typeof theirs === 'string'
        ? wasm.call((glue) => glue.mergeTexts(ancestor, ours, theirs))
        : undefined;
    if (content === undefined) this.conflicts = true;
    return content === undefined ? versions[2] : { content };
  }
}
