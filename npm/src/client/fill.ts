import { ApiError } from './errors.js';
import { Loader, type Source } from './loader.js';
import type { ProjectCalls } from './project-calls.js';
import { Repository } from './repository.js';
import type { Fillable, FillOptions, FillResult } from './types/projects.js';

export async function fill(calls: ProjectCalls, target: Fillable, options: FillOptions = {}): Promise<FillResult> {
  const { ref, review = false, ...rest } = options;
  const loader = new Loader(target, ref);
  const repository = await Repository.open(calls, target, rest);
  // The host's own reading of the project is of the default branch, and must not stand in for another.
  const isDefault = !ref || ref === repository.project.default_branch;
  return loader.load(repository, isDefault ? defaultBranch(repository, ref) : sourceAt(repository, ref), review);
}

export function sourceAt(repository: Repository, ref: string | undefined): Source {
  return { list: (folders) => repository.list(ref, folders), read: (path) => repository.read(path, ref) };
}

function defaultBranch(repository: Repository, ref: string | undefined): Source {
  return {
    ...sourceAt(repository, ref),
    list: (folders) =>
      repository.list(ref, folders).catch((error) => {
        if (error instanceof ApiError && error.status === 403) return { paths: new Set<string>(), whole: false };
        throw error;
      }),
    async summary() {
      const { config } = await repository.calls.detail(repository.options);
      const entries = [config?.agents, config?.skills, config?.commands].flatMap((list) => list ?? []);
      const paths = entries.flatMap((entry) => repository.fromHost(entry.path) ?? []);
      return { manifest: config?.manifest_raw ?? null, paths };
    },
  };
}
