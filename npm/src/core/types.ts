// The public types. Those of answers are generated from the Rust that makes them.
import type { Assignment, CheckOptions, Harness, Person, Reading, Risk } from '../generated/core.js';

export type {
  Access,
  Action,
  AgentReach,
  AgentSummary,
  AppAccess,
  Assignment,
  Call,
  CallExample,
  ChangeKind,
  Check,
  CheckOptions,
  Codemode,
  Completion,
  CompletionKind,
  ConnectorDecision,
  ConnectorExample,
  ConnectorOrigin,
  Diagnostic,
  Direction,
  Edit,
  Explanation,
  Fix,
  Fixed,
  Format,
  Gains,
  GrantCell,
  Granted,
  GrantRemark,
  GrantRow,
  GrantSource,
  GrantTable,
  Harness,
  Holder,
  HolderCall,
  HolderExample,
  Hover,
  Location,
  Mode,
  ModelChoice,
  ModelSettings,
  Origin,
  PermissionInfo,
  Person,
  PolicySetChoice,
  Position,
  ProjectLayout,
  PushTarget,
  Range,
  Reach,
  ReachRoute,
  Reading,
  Related,
  Report,
  RepositorySize,
  Resource,
  Resources,
  Review,
  ReviewChange,
  Risk,
  Role,
  RuleResult,
  RuleStatus,
  SessionFacts,
  SessionOrigin,
  Severity,
  SkillEntry,
  Standing,
  SubagentEntry,
  Sure,
  TeamCheck,
  Tightening,
  Toolbox,
  ToolEntry,
  ToolRule,
  ToolSource,
  Unusable,
  UnusableReason,
  Verdict,
} from '../generated/core.js';
export type { Agent } from './agent.js';
export type { Caller, ProjectPerson } from './caller.js';
export type { ProjectEdits } from './edits.js';
export type { Project } from './project.js';
export type { ToolRules } from './tools.js';

/** Each file's text by its path from the project's root. `null`: it exists, and its text is not loaded. */
export type Files = Record<string, string | null>;

export interface SetOptions {
  /** Names the file's contents, as git's object id does. By it a review tells whether a file that is not loaded changed. */
  id?: string;
}

export interface ValidateOptions {
  /** `kortix.yaml` unless given. A path that ends in `.md` is an agent file or a `SKILL.md`. */
  path?: string;
  /** Makes errors of the five things that Kortix's documentation allows and its checker refuses. */
  strict?: boolean;
}

export interface FixOptions extends CheckOptions {
  /** Also applies the fixes that may change an agent's access. */
  unsafe?: boolean;
}

export interface OpenOptions {
  /** The manifest's path, if it is not the first of `kortix.yaml`, `kortix.yml` and `kortix.toml`. */
  manifest?: string;
}

/** The role bound to an agent, or the permissions of its roles. `unknown`: the viewer may not read it. */
export type Ceiling = 'manager' | 'member' | 'unknown' | readonly string[];

/** The facts about who may run an agent that are in Kortix's settings, and in no file. */
export interface Account {
  /** None unless given. */
  assignments?: readonly Assignment[];
  /** On in every new project. Unless given, it is taken to be on if the manifest declares an agent. */
  requiresDeclaredAgents?: boolean;
}

export interface AgentOptions extends Account {
  /** `pi` unless given. */
  harness?: Harness;
  /**
   * Which Kortix answers for a manifest with a `kortix_version`: the one of that version, or today's, which converts it
   * first. Unless given, it is the declared version's answer, which is not `certain` where today's differs.
   */
  kortix?: Reading;
  /** The sandbox's home directory, for paths with `~`. Unless given, answers that rest on it are uncertain. */
  home?: string;
  /** The session was started from Slack. */
  slack?: boolean;
  /** Unless given, no role is bound, which leaves the default ceiling. */
  ceiling?: Ceiling;
  /** The person behind the session. Unless given, `canStart` and `canFire` answer for an unattended one. */
  person?: Person;
}

/** A request to create or prompt a session. */
export interface AgentRequest {
  /** The agent that it names, if any. */
  agent?: string;
  /** For a prompt, the agent that the session was created with. */
  createdWith?: string;
}

export interface CallOptions {
  /** On OpenCode: the `workdir` of `bash`, or the folder that `glob` or `grep` searches. */
  directory?: string;
  /** On pi: a codemode script makes the call. */
  fromScript?: boolean;
}

export interface ConnectorCall {
  connector: string;
  /** The tool's path within the connector, such as `charges.create`. */
  tool: string;
  /** As the connector's catalog rates the tool. */
  risk: Risk;
  args?: object;
  /** The channel that the session was started from. */
  channel?: 'slack' | 'teams' | 'email';
}

export interface NeedsOptions {
  /** Also the files that only `review` compares: code that sessions run, and shared instructions. */
  review?: boolean;
}

/** Who would merge a change: a session of an agent, with its grants in the base, or a person. */
export type Actor = { agent: string; ceiling?: Ceiling; person?: Person } | Person;

export interface ReviewOptions {
  actor?: Actor;
  /** Unless given, every harness that the project can run on. */
  harness?: Harness;
}

export interface ReachOptions {
  /** `pi` unless given. */
  harness?: Harness;
  /** By agent. One that is not named has the default ceiling. */
  ceilings?: Record<string, Ceiling>;
}

export interface TeamOptions extends Pick<ReachOptions, 'ceilings'> {
  /** Unless given, every harness that the project can run on. */
  harness?: Harness;
}

/** What a team rule is about. It has one of `tool`, `connector`, `permission`, `secret`, `app` and `skill`. */
export interface Query {
  /** A tool of the harness or the project or, with `connector`, a pattern for that connector's tools. */
  tool?: string;
  /** With `tool`: patterns as in tool rules. Unless given, every call. */
  input?: string | readonly string[];
  connector?: string;
  permission?: string | readonly string[];
  secret?: string | readonly string[];
  app?: string | readonly string[];
  skill?: string | readonly string[];
}

export type GrantKey =
  | 'kortix_permissions'
  | 'connectors'
  | 'connectors_required'
  | 'secrets'
  | 'apps'
  | 'skills'
  | 'tools'
  | 'subagents'
  | 'commands'
  | 'extensions'
  | 'policy_sets';

/** An agent's manifest keys. Its behaviour fields and `prompt` are under `behavior`, whichever file holds them. */
export interface AgentBlock {
  behavior?: Record<string, unknown>;
  [key: string]: unknown;
}

/** The flags of `kortix agents scope`. Each grant is `all`, `none`, or names with commas between. */
export interface AgentScope {
  secrets?: string;
  connectors?: string;
  apps?: string;
  /** Each is `<connector>=<set>`, where the set `base` removes the entry. */
  policySets?: readonly string[];
}
export type { Migration } from './migration.js';
