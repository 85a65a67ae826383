import { harnessOf } from './agent.js';
import { checkOptions, checkStrings, invalidArgument } from './arguments.js';
import { whoIs } from './caller.js';
import type { Handle } from './handle.js';
import type { Holder, Query, TeamCheck, TeamOptions } from './types.js';

const NAMES = 'string or array';
const QUERY = {
  tool: 'string',
  input: NAMES,
  connector: 'string',
  permission: NAMES,
  secret: NAMES,
  app: NAMES,
  skill: NAMES,
};

function read(handle: Handle, options: TeamOptions) {
  checkOptions(options, { harness: 'string', ceilings: 'object' });
  const bound = Object.entries(options.ceilings ?? {}).map(([agent, ceiling]) => whoIs({ agent, ceiling }));
  for (const who of bound) handle.call((glue, id) => glue.requireKnown(id, who));
  return { harness: options.harness === undefined ? undefined : harnessOf(options), bound };
}

export function checkRules(handle: Handle, options: TeamOptions): TeamCheck {
  const { harness, bound } = read(handle, options);
  return handle.call((glue, id) => glue.checkRules(id, harness, bound));
}

export function whoCan(handle: Handle, query: Query, options: TeamOptions): Holder[] {
  checkOptions(query, QUERY, 'query');
  for (const [key, value] of Object.entries(query)) {
    if (value === undefined) continue;
    const names = checkStrings([value].flat(), `query.${key}`);
    // Left out, a blank one would ask another question.
    if (names.length === 0 || names.some((name) => name.trim() === '')) {
      throw invalidArgument(`query.${key}`, 'filled in', value);
    }
  }
  const { harness, bound } = read(handle, options);
  return handle.call((glue, id) => glue.who(id, JSON.stringify(query), harness, bound));
}
