import type { ProjectRef } from './connection.js';
import type {
  ChangeRequest,
  ChangeRequestDiff,
  ChangeRequestId,
  ChangeRequestPage,
  ChangeRequestStatus,
  ListChangeRequestsOptions,
  LoadedChangeRequest,
  MergeInput,
  MergePreview,
  MergeResult,
  OpenChangeRequestInput,
} from './types/change-requests.js';
import type { CallOptions } from './types/client.js';
import { request } from './wasm.js';

export interface ChangeRequestCalls {
  /** One page. */
  list(options?: ListChangeRequestsOptions): Promise<ChangeRequestPage>;
  list(status?: ChangeRequestStatus | 'all', options?: ListChangeRequestsOptions): Promise<ChangeRequestPage>;
  get(id: ChangeRequestId, options?: CallOptions): Promise<{ change_request: ChangeRequest }>;
  diff(id: ChangeRequestId, options?: CallOptions): Promise<ChangeRequestDiff>;
  mergePreview(id: ChangeRequestId, options?: CallOptions): Promise<MergePreview>;
  open(input: OpenChangeRequestInput, options?: CallOptions): Promise<ChangeRequest>;
  update(
    id: ChangeRequestId,
    input: { title?: string; description?: string },
    options?: CallOptions,
  ): Promise<ChangeRequest>;
  /** Merges whatever the head is by now. After a review, use `mergeReviewed`. */
  merge(id: ChangeRequestId, input?: MergeInput, options?: CallOptions): Promise<MergeResult>;
  /**
   * Merges what `load` gave, and rejects with `CR_HEAD_MOVED` if the head has moved since. `asReviewed` is false if it
   * moved in the moment between that check and the merge.
   */
  mergeReviewed(
    reviewed: Pick<LoadedChangeRequest<unknown>, 'diff'>,
    input?: MergeInput,
    options?: CallOptions,
  ): Promise<MergeResult & { asReviewed: boolean }>;
  close(id: ChangeRequestId, options?: CallOptions): Promise<ChangeRequest>;
  reopen(id: ChangeRequestId, options?: CallOptions): Promise<ChangeRequest>;
  /** Sends `feedback` to the session that opened it. */
  requestChanges(
    id: ChangeRequestId,
    feedback: string,
    options?: CallOptions,
  ): Promise<{ change_request: ChangeRequest; delivering: boolean }>;
}

export function changeRequestCalls(project: ProjectRef): ChangeRequestCalls {
  const read = <T>(id: ChangeRequestId, part: string, options?: CallOptions) =>
    request<T>((glue) => glue.readChangeRequest(project, id, part, options));
  const act = <T>(id: ChangeRequestId, action: string, input?: object, options?: CallOptions) =>
    request<T>((glue) => glue.actOnChangeRequest(project, id, action, input, options));
  return {
    list(first?: ListChangeRequestsOptions | string, second?: ListChangeRequestsOptions) {
      const options = { ...(typeof first === 'string' ? { status: first } : first), ...second };
      return request<ChangeRequestPage>((glue) => glue.listChangeRequests(project, options));
    },
    get: (id, options) => read(id, '', options),
    diff: (id, options) => read(id, '/diff', options),
    mergePreview: (id, options) => read(id, '/merge-preview', options),
    open: (input, options) => request((glue) => glue.openChangeRequest(project, input, options)),
    update: (id, input, options) => request((glue) => glue.updateChangeRequest(project, id, input, options)),
    merge: (id, input, options) => act(id, '/merge', input, options),
    mergeReviewed: (reviewed, input, options) =>
      request((glue) => glue.mergeReviewed(project, reviewed?.diff?.cr_id, reviewed?.diff?.head_sha, input, options)),
    close: (id, options) => act(id, '/close', undefined, options),
    reopen: (id, options) => act(id, '/reopen', undefined, options),
    requestChanges: (id, feedback, options) => act(id, '/request-changes', { feedback }, options),
  };
}
