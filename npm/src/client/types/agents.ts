export type AgentGrant = 'all' | '*' | 'none' | string[];

/** An agent as the host's editor holds it. Saving a block resets most of what it leaves out. */
export interface AgentConfigBlock {
  /** Left out, the agent gets every tool. */
  tools?: AgentGrant | { exclude: string[] };
  /** Left out, the agent is enabled. */
  enabled?: boolean;
  skills?: AgentGrant | { exclude: string[] };
  connectors?: AgentGrant;
  connectors_required?: string[];
  secrets?: AgentGrant;
  apps?: AgentGrant;
  kortix_permissions?: AgentGrant;
  subagents?: AgentGrant;
  commands?: AgentGrant;
  extensions?: AgentGrant | { exclude: string[] };
  policy_sets?: Record<string, string>;
  sandbox?: string;
  file?: string;
  /** Replaced as a whole: without `permission` the tool rules go, and without `prompt` the prompt is emptied. */
  behavior?: { description?: string; model?: string; permission?: unknown; prompt?: string; [field: string]: unknown };
  [field: string]: unknown;
}

/** Keys to change, in the block and in its `behavior`. `null` removes one. */
export type AgentConfigChanges = { [Key in keyof AgentConfigBlock]?: AgentConfigBlock[Key] | null };

export interface AgentConfig {
  agent: string;
  schema_version: number;
  editable: boolean;
  default_agent: string | null;
  harness?: string;
  ignored_settings?: string[];
  builtin?: 'my_kortix';
  /** `null` for the built-in agent. */
  block: AgentConfigBlock | null;
}

export interface SavedAgentConfig {
  ok: true;
  agent: string;
  schema_version: number;
  block: AgentConfigBlock;
}

/** `[]` grants none. A key that is left out stays as it is. */
export interface AgentScopeInput {
  /** The manifest's `secrets`. */
  env?: 'all' | '*' | string[];
  connectors?: 'all' | '*' | string[];
  apps?: 'all' | '*' | string[];
  connectors_required?: string[];
  /** By connector. `null` removes one. */
  policy_sets?: Record<string, string | null>;
}

export interface SavedAgentScope extends Record<'env' | 'connectors' | 'apps', 'all' | string[]> {
  ok: true;
  agent: string;
  connectors_required: string[];
  policy_sets: Record<string, string>;
}

export interface GrantedSecret {
  identifier: string;
  agent: string;
  already_granted: boolean;
  adopted_governance: boolean;
}
