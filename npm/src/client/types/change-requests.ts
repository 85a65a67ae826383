import type { CallOptions } from './client.js';

/** A `cr_id`, or a number. */
export type ChangeRequestId = string | number;
export type ChangeRequestStatus = 'open' | 'merged' | 'closed';

export interface ChangeRequest {
  cr_id: string;
  account_id: string;
  project_id: string;
  number: number;
  title: string;
  description: string;
  status: ChangeRequestStatus;
  base_ref: string;
  head_ref: string;
  /** `get` refreshes these two, and `list` does not. */
  base_commit_sha: string | null;
  head_commit_sha: string | null;
  origin_session_id: string | null;
  created_by: string;
  merged_at: string | null;
  merged_by: string | null;
  merge_commit_sha: string | null;
  closed_at: string | null;
  closed_by: string | null;
  superseded_by?: { cr_id: string; number: number } | null;
  metadata: Record<string, unknown>;
  created_at: string;
  updated_at: string;
}

export interface ListChangeRequestsOptions extends CallOptions {
  /** `all` unless given. */
  status?: ChangeRequestStatus | 'all';
  originSessionId?: string;
  /** 1 to 500; 50 unless given. */
  limit?: number;
  cursor?: string | null;
}

export interface ChangeRequestPage {
  /** The highest number first. */
  change_requests: ChangeRequest[];
  /** `null` at the end. Older hosts send everything, and no cursor. */
  next_cursor?: string | null;
}

export interface OpenChangeRequestInput {
  title: string;
  head_ref: string;
  description?: string;
  base_ref?: string;
  session_id?: string;
}

export interface ChangeRequestDiff {
  cr_id: string;
  base_ref: string;
  head_ref: string;
  base_sha: string;
  head_sha: string;
  merge_base: string | null;
  /** From the merge base to the head. It is also empty when git has failed. */
  files: {
    path: string;
    old_path: string | null;
    status: 'added' | 'modified' | 'deleted' | 'renamed' | 'copied' | 'typechange';
    additions: number;
    deletions: number;
  }[];
  files_changed: number;
  additions: number;
  deletions: number;
  patch: string;
  patch_truncated?: boolean;
}

/** What git says. It says nothing of permissions or validity. */
export interface MergePreview {
  base_sha: string;
  head_sha: string;
  merge_base: string | null;
  can_fast_forward: boolean;
  can_merge: boolean;
  conflicts: string[];
  is_up_to_date: boolean;
}

export interface MergeInput {
  message?: string;
  allow_secrets?: boolean;
}

export interface MergeResult {
  change_request: ChangeRequest;
  merge: { merge_commit_sha: string; fast_forward: boolean; base_sha_before: string; base_sha_after: string };
  /** Other open requests whose commits came along. */
  also_merged?: { cr_id: string; number: number }[];
}

/** Both sides of a change request, for `review(base, head)` and `head.check()`. */
export interface LoadedChangeRequest<Project> {
  changeRequest: ChangeRequest;
  diff: ChangeRequestDiff;
  /** The base branch as it is now. */
  base: Project;
  /** What merging would make of it. */
  head: Project;
  /** The merge could not be worked out, as after a conflict. The sides are then where the branch began, and its tip. */
  outdated: boolean;
  /** As for `fill`, over both sides. */
  complete: boolean;
  unreadable: string[];
}

export interface CommitResult {
  committed: boolean;
  pushed: boolean;
  nothing_to_do: boolean;
  branch: string;
  head_sha: string | null;
}
