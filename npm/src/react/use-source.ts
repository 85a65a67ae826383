import { useSyncExternalStore } from 'react';
import type { Project } from '../core/types.js';
import { type Live, LOADING, ready } from './live.js';

/** A project, what `useProject` returned, or nothing yet. */
export type ProjectSource = Project | Live<Project> | undefined;

export interface Versioned {
  live: Live<Project>;
  version: number | undefined;
}

const neverChanges = () => () => {};

/** The project of a source, once there is one, with its version. There is none on the server, or while hydrating. */
export function useSource(source: ProjectSource): Versioned {
  const given = source === undefined ? LOADING : 'status' in source ? source : ready(source);
  const project = given.value;
  const version = useSyncExternalStore(
    project?.subscribe ?? neverChanges,
    () => project?.version,
    () => undefined,
  );
  return { live: project && version === undefined ? LOADING : given, version };
}
