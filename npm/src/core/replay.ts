import type { Tightening, ToolOptions } from '../generated/core.js';
import { checkChoice, checkOptions, checkRecord, checkString, invalidArgument } from './arguments.js';
import { clip, type Handle } from './handle.js';
import type { ToolRules } from './tools.js';
import type { Action, Call } from './types.js';

/** What the present rules make of one call. */
export interface Replayed {
  call: Call;
  action: Action;
  /** Its input seems to hold a token or a password, so do not show it. */
  secret?: true;
}

export interface TightenOptions {
  /** What happens to a new kind of call of a tool that the agent used. `ask` unless given. */
  otherwise?: 'ask' | 'deny';
}

function checkCalls(calls: readonly Call[]): void {
  if (!Array.isArray(calls)) throw invalidArgument('calls', 'an array', calls);
  for (const call of calls) {
    checkRecord(call, 'call');
    checkString(call.tool, 'call.tool');
    checkString(call.input ?? '', 'call.input');
  }
}

export function replay(handle: Handle, rules: ToolRules, calls: readonly Call[]): Replayed[] {
  checkCalls(calls);
  return calls.map((call) => {
    const input = call.input ?? '';
    const action = rules.decide(call.tool, input);
    return handle.call((glue) => glue.holdsSecret(clip(glue, input)))
      ? { call, action, secret: true }
      : { call, action };
  });
}

export function tighten(
  handle: Handle,
  agent: string,
  session: ToolOptions,
  calls: readonly Call[],
  options: TightenOptions,
): Tightening {
  checkCalls(calls);
  checkOptions(options, { otherwise: 'string' });
  const { otherwise = 'ask' } = options;
  checkChoice(otherwise, 'options.otherwise', ['ask', 'deny']);
  return handle.call((glue, project) => {
    const texts = calls.flatMap(({ tool, input }) => [tool, clip(glue, input ?? '')]);
    const length = texts.reduce((sum, text) => sum + text.length, 0);
    return glue.tighten(project, agent, session, texts, length, otherwise === 'deny');
  });
}
