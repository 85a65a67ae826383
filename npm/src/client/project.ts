import type { ProjectRef } from './connection.js';
import { fill } from './fill.js';
import { type ProjectCalls, projectCalls } from './project-calls.js';
import type { Fillable, FillOptions, FillResult } from './types/projects.js';

export interface ProjectHandle extends ProjectCalls {
  /** Loads this project into a `Project` of `agent-remit`, reading only the files that it needs. */
  fill(project: Fillable, options?: FillOptions): Promise<FillResult>;
}

export function projectHandle(project: ProjectRef): ProjectHandle {
  const calls = projectCalls(project);
  return { ...calls, fill: (target, options) => fill(calls, target, options) };
}
