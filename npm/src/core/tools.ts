import type { Glue, ToolOptions } from '../generated/core.js';
import { checkName, checkOptions, checkString } from './arguments.js';
import { clip, type Handle } from './handle.js';
import { Inbox } from './inbox.js';
import type { Action, CallOptions, Explanation, Toolbox } from './types.js';

/** By the number that the module answers with. Any other number says that the ticket has expired. */
const ACTIONS: readonly Action[] = ['allow', 'ask', 'deny', 'unknown'];

/** An agent's compiled rules in one instance of the module. */
interface Compiled {
  glue: Glue;
  ticket: number;
  inbox: Inbox;
}

const inboxes = new WeakMap<Glue, Inbox>();

/** The tool rules of an agent or a subagent. Every answer is for the project's present text. */
export class ToolRules {
  readonly #handle: Handle;
  readonly #agent: string;
  readonly #options: ToolOptions;
  #compiled: Compiled | undefined;

  /** @internal */
  constructor(handle: Handle, agent: string, options: ToolOptions) {
    this.#handle = handle;
    this.#agent = agent;
    this.#options = options;
  }

  /** Whether a call runs, waits for a person or is refused. `input` is its shell line, path, name or URL. */
  decide(tool: string, input = '', options?: CallOptions): Action {
    checkString(tool, 'tool');
    checkString(input, 'input');
    return (options === undefined && this.#decideQuickly(tool, input)) || this.#decideAny(tool, input, options);
  }

  /** The verdict of `decide`, with each check that the call makes and the rule that answered it. */
  explain(tool: string, input = '', options?: CallOptions): Explanation {
    checkString(tool, 'tool');
    checkString(input, 'input');
    const call = this.#call(tool, input, options);
    return this.#ask((glue, project, ticket) => glue.explain(project, ticket, ...call));
  }

  /** The tools, skills, subagents and instructions that a session is given. */
  toolbox(): Toolbox {
    return this.#ask((glue, project, ticket) => glue.toolbox(project, ticket));
  }

  /** Allocates nothing. It has no answer for long or non-ASCII text, or when the rules must be compiled. */
  #decideQuickly(tool: string, input: string): Action | undefined {
    const { core } = this.#handle;
    const compiled = this.#compiled;
    if (!compiled || !core.isLive(compiled.glue) || !compiled.inbox.write(tool, input)) return undefined;
    const { glue, ticket } = compiled;
    try {
      return ACTIONS[glue.decideInbox(this.#handle.idIn(glue), ticket, tool.length, tool.length + input.length)];
    } catch (thrown) {
      throw core.recover(thrown);
    }
  }

  #decideAny(tool: string, input: string, options?: CallOptions): Action {
    const call = this.#call(tool, input, options);
    return this.#ask((glue, project, ticket) => ACTIONS[glue.decide(project, ticket, ...call)]);
  }

  #call(tool: string, input: string, options: CallOptions = {}) {
    checkOptions(options, { directory: 'string', fromScript: 'boolean' });
    const { directory, fromScript = false } = options;
    const clipped = this.#handle.call((glue) => clip(glue, input));
    return [checkName(tool, 'tool'), clipped, directory, fromScript] as const;
  }

  /** Asks with the ticket at hand, and if that has expired, with a new one. */
  #ask<T>(question: (glue: Glue, project: number, ticket: number) => T | null | undefined): T {
    return this.#handle.call((glue, project) => {
      const answer = this.#compiled?.glue === glue ? question(glue, project, this.#compiled.ticket) : undefined;
      if (answer) return answer;
      const inbox = inboxes.get(glue) ?? new Inbox(glue);
      inboxes.set(glue, inbox);
      this.#compiled = { glue, ticket: glue.compile(project, this.#agent, this.#options), inbox };
      return question(glue, project, this.#compiled.ticket) as T;
    });
  }
}
