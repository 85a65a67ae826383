import { RemitError } from '../error.js';
import type { Who } from '../generated/core.js';
import { harnessOf } from './agent.js';
import { checkName, checkOptions } from './arguments.js';
import { whoIs } from './caller.js';
import { handleOf, type Project } from './project.js';
import type { Actor, Review, ReviewOptions } from './types.js';

/** What `head` allows that `base` does not, and the reverse. With an `actor`, also whether they may merge it. */
export function review(base: Project, head: Project, options: ReviewOptions = {}): Review {
  const [before, after] = [handleOf(base, 'base'), handleOf(head, 'head')];
  if (before.core !== after.core) {
    throw new RemitError('invalid-argument', 'Open both projects with `agent-remit`, or both with `agent-remit/slim`.');
  }
  checkOptions(options, { actor: 'object', harness: 'string' });
  const harness = options.harness === undefined ? undefined : harnessOf(options);
  const actor = options.actor && whoActs(options.actor);
  return before.call((glue, id) => {
    if (actor) glue.requireKnown(id, actor);
    return glue.review(id, after.idIn(glue), harness, actor);
  });
}

function whoActs(actor: Actor): Who {
  if (!('agent' in actor)) return whoIs({ person: actor });
  checkOptions(actor, { agent: 'string', ceiling: 'string or array', person: 'object' }, 'options.actor');
  checkName(actor.agent, 'options.actor.agent');
  return whoIs(actor);
}
