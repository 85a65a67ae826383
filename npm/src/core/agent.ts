import type { ToolOptions } from '../generated/core.js';
import { checkChoice, checkName, checkOptions, checkStrings, toJson } from './arguments.js';
import { ACCOUNT, Caller, whoIs } from './caller.js';
import { clip, type Handle } from './handle.js';
import { type Replayed, replay, type TightenOptions, tighten } from './replay.js';
import { ToolRules } from './tools.js';
import type {
  Access,
  Action,
  AgentOptions,
  AppAccess,
  Call,
  CallOptions,
  ConnectorCall,
  ConnectorDecision,
  Explanation,
  Harness,
  ModelChoice,
  ModelSettings,
  Reading,
  Tightening,
  Toolbox,
  Verdict,
} from './types.js';

const AGENT_OPTIONS = {
  harness: 'string',
  kortix: 'string',
  home: 'string',
  slack: 'boolean',
  ceiling: 'string or array',
  person: 'object',
  ...ACCOUNT,
};

const CONNECTOR_CALL = { connector: 'string', tool: 'string', risk: 'string', args: 'object', channel: 'string' };
const MODEL_SETTINGS = {
  session: 'string',
  pin: 'string',
  project: 'string',
  account: 'string',
  platform: 'string',
  unusable: 'array',
};

export const HARNESSES: readonly Harness[] = ['pi', 'opencode'];

export const READINGS: readonly Reading[] = ['declared', 'today'];

export function harnessOf({ harness = 'pi' }: { harness?: Harness }): Harness {
  checkChoice(harness, 'options.harness', HARNESSES);
  return harness;
}

/** What a session of one agent may do. Every answer is for the project's present text. */
export class Agent extends Caller {
  readonly name: string;
  readonly #handle: Handle;
  readonly #session: ToolOptions;
  readonly #rules: ToolRules;

  /** @internal */
  constructor(handle: Handle, name: string, options: AgentOptions = {}) {
    checkName(name, 'name');
    checkOptions(options, AGENT_OPTIONS);
    const { home, kortix, slack = false } = options;
    if (kortix !== undefined) checkChoice(kortix, 'options.kortix', READINGS);
    const harness = harnessOf(options);
    super(handle, whoIs({ ...options, agent: name }));
    this.name = name;
    this.#handle = handle;
    this.#session = { harness, kortix, home, slack };
    this.#rules = new ToolRules(handle, name, this.#session);
  }

  /** Its Kortix permissions, and every grant. */
  access(): Access {
    return this.ask((glue, project, who) => glue.access(project, who));
  }

  /** Whether a tool call runs, waits for a person or is refused. `input` is its shell line, path, name or URL. */
  decide(tool: string, input?: string, options?: CallOptions): Action {
    return this.#rules.decide(tool, input, options);
  }

  /** The verdict of `decide`, with each check that the call makes and the rule that answered it. */
  explain(tool: string, input?: string, options?: CallOptions): Explanation {
    return this.#rules.explain(tool, input, options);
  }

  /** The tools, skills, subagents and instructions that a session is given. */
  toolbox(): Toolbox {
    return this.#rules.toolbox();
  }

  /** What the present rules make of each call, whichever agent made it. */
  replay(calls: readonly Call[]): Replayed[] {
    return replay(this.#handle, this.#rules, calls);
  }

  /** Edits for short rules that still allow these calls, take unused tools and skills away, and are proved no wider. */
  tighten(calls: readonly Call[], options: TightenOptions = {}): Tightening {
    return tighten(this.#handle, this.name, this.#session, calls, options);
  }

  /** Whether a connector call runs, waits for a person or is refused, and the rule behind that. */
  explainConnector(call: ConnectorCall): ConnectorDecision {
    checkOptions(call, CONNECTOR_CALL, 'call');
    const json = toJson(call, 'call');
    return this.ask((glue, project, who) => glue.explainConnector(project, who, clip(glue, json)));
  }

  /** Whether its sessions receive a secret. The manifest does not show whether one is egress-enforced. */
  receivesSecret(secret: string, options: { egressEnforced?: boolean } = {}): Verdict {
    checkName(secret, 'secret');
    checkOptions(options, { egressEnforced: 'boolean' });
    return this.ask((glue, project, who) => glue.receivesSecret(project, who, secret, options.egressEnforced));
  }

  /** Whether it may open an App. The manifest does not show an App's `access`; unless given, it is `restricted`. */
  canOpenApp(app: string, options: { access?: AppAccess } = {}): Verdict {
    checkName(app, 'app');
    checkOptions(options, { access: 'string' });
    return this.ask((glue, project, who) => glue.opensApp(project, who, app, options.access));
  }

  /** Which model it runs on, given the models that are set in Kortix. */
  model(settings: ModelSettings = {}): ModelChoice {
    checkOptions(settings, MODEL_SETTINGS, 'settings');
    const checked = { ...settings, unusable: checkStrings(settings.unusable ?? [], 'settings.unusable') };
    return this.ask((glue, project, who) => glue.model(project, who, checked));
  }

  /** The calls of a subagent that this agent starts: a declared one, `general` or `explore`. */
  subagent(name: string): ToolRules {
    return new ToolRules(this.#handle, checkName(name, 'name'), { ...this.#session, parent: this.name });
  }
}
