import type { Edit } from '../core/types.js';
import type { ChangeRequestCalls } from './change-requests.js';
import type { ProjectRef } from './connection.js';
import { fill } from './fill.js';
import { loadChangeRequest } from './load-change-request.js';
import { type ProjectCalls, projectCalls } from './project-calls.js';
import { save } from './save.js';
import type { ChangeRequestId, LoadedChangeRequest } from './types/change-requests.js';
import type { CallOptions } from './types/client.js';
import type { Fillable, FillOptions, FillResult, Savable, SavedFile, SaveOptions } from './types/projects.js';

export interface ProjectHandle extends ProjectCalls {
  /** Loads this project into a `Project` of `agent-remit`, reading only the files that it needs. */
  fill(project: Fillable, options?: FillOptions): Promise<FillResult>;
  /**
   * Saves `edits`, which `project` does not have yet, one commit a file, and makes them in `project` as they land.
   * It rejects with a `SaveError` if they add an error, or if a file has changed on the host since it was loaded.
   */
  save(project: Savable, edits: readonly Edit[], options?: SaveOptions): Promise<{ saved: SavedFile[] }>;
  changeRequests: ChangeRequestCalls & {
    /** Both sides, with only the files that a review needs. `openProject` is that of `agent-remit`. */
    load<Project extends Fillable>(
      id: ChangeRequestId,
      openProject: (files: Record<string, never>) => Project,
      options?: CallOptions,
    ): Promise<LoadedChangeRequest<Project>>;
  };
}

export function projectHandle(project: ProjectRef): ProjectHandle {
  const calls = projectCalls(project);
  return {
    ...calls,
    fill: (target, options) => fill(calls, target, options),
    save: (target, edits, options) => save(calls, target, edits, options),
    changeRequests: {
      ...calls.changeRequests,
      load: (id, open, options) => loadChangeRequest(calls, id, open, options),
    },
  };
}
