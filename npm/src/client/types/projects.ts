import type { Project } from '../../core/types.js';
import type { CallOptions } from './client.js';

/** A project as the host describes it. */
export interface KortixProject {
  project_id: string;
  account_id: string;
  name: string;
  repo_url: string;
  default_branch: string;
  manifest_path: string;
  status: 'active' | 'archived';
  metadata: Record<string, unknown>;
  project_role: string | null;
  effective_project_role: string | null;
  /** The effective value of each flag. One that is missing is off. */
  experimental: Record<string, boolean>;
  experimental_features: {
    key: string;
    name: string;
    description: string;
    stability: 'experimental' | 'beta' | 'stable';
    available: boolean;
    enabled: boolean;
    overridden: boolean;
  }[];
  dashboard_url?: string;
  last_opened_at: string | null;
  created_at: string;
  updated_at: string;
}

export interface ConfigEntry {
  name: string;
  path: string;
  description: string | null;
}

export interface ConfigAgent extends ConfigEntry {
  mode: string | null;
  enabled?: boolean;
  model?: string | null;
  /** Absent for an agent that the manifest does not govern. `env` is its secrets. */
  scope?: Partial<Record<'env' | 'connectors' | 'kortix_permissions' | 'kortix_cli' | 'apps', 'all' | string[]>>;
}

export interface ProjectDetail {
  project: KortixProject;
  /** The host empties the parts that the caller may not read. */
  config: {
    manifest_raw: string | null;
    default_agent: string | null;
    agents: ConfigAgent[];
    skills: ConfigEntry[];
    commands: ConfigEntry[];
    env: { required: string[]; optional: string[] };
  };
  git_connection?: unknown;
  file_count: number;
  files: FileEntry[];
}

export interface FileEntry {
  path: string;
  type: string;
  size: number | null;
}

export interface FileContent {
  path: string;
  ref: string;
  content: string;
  /** Its git blob id, for `files.write`. Older hosts do not send it. */
  revision?: string;
}

export interface DirectoryOptions extends CallOptions {
  ref?: string;
  path?: string;
  limit?: number;
  cursor?: string | null;
}

export interface DirectoryPage {
  entries: FileEntry[];
  truncated: boolean;
  next_cursor: string | null;
}

export interface WriteFileInput {
  path: string;
  /** A branch. */
  ref: string;
  content: string;
  /** The `revision` that was read. If the file has changed since, the host answers 409. */
  expected_revision: string;
}

export interface BranchesOptions extends CallOptions {
  q?: string;
  limit?: number;
  includeSessionBranches?: boolean;
}

export interface Branches {
  default_branch: string;
  branches: { name: string; is_default: boolean; [field: string]: unknown }[];
}

export interface ProjectAccess {
  project_id: string;
  account_id: string;
  can_manage: boolean;
  viewer_user_id: string;
  members: {
    user_id: string;
    email: string | null;
    account_role: string;
    project_role: string | null;
    effective_project_role: string | null;
    has_implicit_access: boolean;
    joined_at: string;
  }[];
}

/** What `fill` needs of a `Project` of `agent-remit`, whose code the client does not import. */
export type Fillable = Pick<Project, 'needs' | 'set' | 'delete' | 'layout' | 'manifestPath'>;

/** What `save` needs of one. */
export type Savable = Fillable & Pick<Project, 'get' | 'validate'>;

export interface FillOptions extends CallOptions {
  /** A branch or a commit; the default branch unless given. */
  ref?: string;
  /** Also reads the files that only a review needs. */
  review?: boolean;
}

export interface SaveOptions extends CallOptions {
  /** A branch. Unless given, the one that the project was filled from, or else the default branch. */
  ref?: string;
}

export interface SavedFile {
  path: string;
  /** `null` if the host's reply was lost, and a read showed that the file had been saved. */
  commit_sha: string | null;
}

export interface FillResult {
  /** Whether the host listed every file and gave all those needed. If not, "missing file" findings may be untrue. */
  complete: boolean;
  /** The files that are needed and that the host withheld. Answers that depend on them are `unknown`. */
  unreadable: string[];
}

/** The permissions of the roles bound to an agent. `undefined`: none is bound, so the default ceiling applies. */
export type AgentCeiling = string[] | 'unknown' | undefined;

export interface AgentIdentity {
  service_account_id: string;
  name: string;
  project_id: string;
  agent_name: string;
}

export interface AssignmentFilter {
  principalType?: string;
  principalId?: string;
  scopeType?: string;
  scopeId?: string;
  objectType?: string;
  objectId?: string;
  roleId?: string;
  includeExpired?: boolean;
}

export interface Assignment {
  assignment_id: string;
  account_id: string;
  principal_type: string;
  principal_id: string;
  role_id: string;
  role_key: string;
  role_is_system: boolean;
  scope_type: string;
  scope_id: string | null;
  object_type: string | null;
  object_id: string | null;
  expires_at: string | null;
  granted_by: string | null;
  source: string;
  created_at: string;
  updated_at: string;
}

export interface Role {
  role_id: string;
  key: string;
  name: string;
  description: string | null;
  resource_type: string;
  is_system: boolean;
  account_id: string | null;
}

export interface RolePermissions {
  role_id: string;
  key: string;
  actions: string[];
}
