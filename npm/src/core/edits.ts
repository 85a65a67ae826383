import { checkName, checkOptions, checkRecord, checkStrings, invalidArgument, toJson } from './arguments.js';
import { clip, type Handle } from './handle.js';
import type { AgentBlock, AgentScope, Edit, Granted, GrantKey, GrantRow } from './types.js';

/**
 * The edits that a form makes. Each writes to the file that declares the entry and leaves every other byte alone. None
 * changes the project: pass the result to `project.apply` or `applyEdits`. One that cannot be made throws, with the reason.
 */
export class ProjectEdits {
  readonly #handle: Handle;

  /** @internal */
  constructor(handle: Handle) {
    this.#handle = handle;
  }

  /** Sets one of an agent's grants, or with `undefined` removes it. */
  setGrant(agent: string, grant: GrantKey, value: Granted | 'none' | Record<string, string> | undefined): Edit[] {
    checkName(agent, 'agent');
    checkName(grant, 'grant');
    const json = this.#json(value, 'value');
    return this.#handle.call((glue, project) => glue.setGrant(project, agent, grant, json));
  }

  /** Adds one name to an agent's grant or takes it away, as a tick box does. The other entries stay as written. */
  setGranted(agent: string, grant: GrantRow['key'], name: string, isGranted: boolean): Edit[] {
    checkName(agent, 'agent');
    checkName(grant, 'grant');
    checkName(name, 'name');
    if (typeof isGranted !== 'boolean') throw invalidArgument('isGranted', 'true or false', isGranted);
    return this.#handle.call((glue, project) => glue.setGranted(project, agent, grant, name, isGranted));
  }

  /** Sets a field such as `model` or `prompt`, or a value below one, as `['permission', 'bash', 'git *']`. `undefined` removes it. */
  setBehavior(agent: string, field: string | readonly string[], value: unknown): Edit[] {
    checkName(agent, 'agent');
    const route = checkStrings(typeof field === 'string' ? [field] : field, 'field');
    const json = this.#json(value, 'value');
    return this.#handle.call((glue, project) => glue.setBehavior(project, agent, route, json));
  }

  setDefaultAgent(agent: string): Edit[] {
    checkName(agent, 'agent');
    return this.#handle.call((glue, project) => glue.setDefaultAgent(project, agent));
  }

  /** Adds an agent to the root manifest. In version 2, this also makes its file. */
  addAgent(name: string, block: AgentBlock = {}): Edit[] {
    checkName(name, 'name');
    checkRecord(block, 'block');
    const json = this.#json(block, 'block') ?? '';
    return this.#handle.call((glue, project) => glue.addAgent(project, name, json));
  }

  /** What `kortix agents scope` does with these flags. */
  scope(agent: string, scope: AgentScope): Edit[] {
    checkName(agent, 'agent');
    checkOptions(scope, { secrets: 'string', connectors: 'string', apps: 'string', policySets: 'array' }, 'scope');
    const { secrets, connectors, apps } = scope;
    const policySets = checkStrings(scope.policySets ?? [], 'scope.policySets');
    return this.#handle.call((glue, project) => glue.scope(project, agent, secrets, connectors, apps, policySets));
  }

  /** What `kortix agents config` does: replaces the agent's block, or makes the agent, then applies each `key=value`. */
  configure(agent: string, change: { block?: AgentBlock; set?: readonly string[] }): Edit[] {
    checkName(agent, 'agent');
    checkOptions(change, { block: 'object', set: 'array' }, 'change');
    const block = this.#json(change.block, 'change.block');
    const settings = checkStrings(change.set ?? [], 'change.set');
    return this.#handle.call((glue, project) => glue.configure(project, agent, block, settings));
  }

  #json(value: unknown, name: string): string | undefined {
    if (value === undefined) return undefined;
    const json = toJson(value, name);
    return this.#handle.call((glue) => clip(glue, json));
  }
}
