'use client';

// A file of its own, so that a bundler leaves the validator out of a page that uses only the other hooks.
import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { useCallback } from 'react';
import { openProject, type Project, type Review, type ReviewOptions, review } from '../index.js';
import { required } from './connection.js';
import { projectHandle } from './project.js';
import { type Id, queryOf, useConnection } from './provider.js';
import type { LoadedChangeRequest } from './types/change-requests.js';
import type { CallError } from './types/client.js';

export interface ChangeRequestReview extends LoadedChangeRequest<Project> {
  review: Review;
}

/**
 * A change request's two sides and their review. Pass `data` to `changeRequests.mergeReviewed`.
 * It loads again only on `refetch` or when it is invalidated, so what is merged is what was on the screen.
 */
export function useChangeRequestReview(
  projectId: Id,
  id: Id | number,
  options?: ReviewOptions,
): UseQueryResult<ChangeRequestReview, CallError> {
  const connection = useConnection();
  // By value, since a caller writes the options anew at each render.
  const optionsJson = JSON.stringify(options ?? {});
  return useQuery<LoadedChangeRequest<Project>, CallError, ChangeRequestReview>({
    ...queryOf(connection, 'change-request', [projectId, id]),
    queryFn: ({ signal }) =>
      projectHandle({ connection: required(connection), projectId: String(projectId) }).changeRequests.load(
        String(id),
        openProject,
        { signal },
      ),
    select: useCallback(
      (loaded: LoadedChangeRequest<Project>) => ({
        ...loaded,
        review: review(loaded.base, loaded.head, JSON.parse(optionsJson)),
      }),
      [optionsJson],
    ),
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
    refetchInterval: false,
    refetchOnWindowFocus: false,
    refetchOnReconnect: false,
  });
}
