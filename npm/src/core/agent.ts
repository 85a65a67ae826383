import { checkOptions, checkString } from './arguments.js';
import { ACCOUNT, Caller, whoIs } from './caller.js';
import type { Handle } from './handle.js';
import type { Access, AgentOptions } from './types.js';

const AGENT_OPTIONS = { harness: 'string', ceiling: 'string or array', person: 'object', ...ACCOUNT };

/** What a session of one agent may do. Every answer is for the project's present text. */
export class Agent extends Caller {
  readonly name: string;

  /** @internal */
  constructor(handle: Handle, name: string, options: AgentOptions = {}) {
    checkString(name, 'name');
    checkOptions(options, AGENT_OPTIONS);
    super(handle, whoIs({ ...options, agent: name }));
    this.name = name;
  }

  /** Its Kortix permissions, and every grant. */
  access(): Access {
    return this.ask((glue, project, who) => glue.access(project, who));
  }
}
