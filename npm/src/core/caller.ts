import type { Glue, Who } from '../generated/core.js';
import { checkChoice, checkName, checkOptions, checkStrings } from './arguments.js';
import type { Handle } from './handle.js';
import type { Account, AgentRequest, Ceiling, Person, PushTarget, Reading, Verdict } from './types.js';

export const ACCOUNT = { assignments: 'array', requiresDeclaredAgents: 'boolean' };
export const AGENT_REQUEST = { agent: 'string', createdWith: 'string' };
const PERSON = { id: 'string', role: 'string', permissions: 'array', groups: 'array' };
const ASSIGNMENT = { agent: 'string', user: 'string', group: 'string', everyone: 'boolean' };

/** A checked copy of the facts about a caller, as the bindings take them. */
export function whoIs(facts: Account & { agent?: string; kortix?: Reading; ceiling?: Ceiling; person?: Person }): Who {
  const { agent, kortix, ceiling, person, assignments = [], requiresDeclaredAgents } = facts;
  const who: Who = { agent, kortix, requiresDeclaredAgents };
  who.assignments = assignments.map((assignment) => {
    checkOptions(assignment, ASSIGNMENT, 'assignment');
    return { ...assignment, everyone: assignment.everyone ?? false };
  });
  if (typeof ceiling === 'string') who.ceilingName = ceiling;
  else if (ceiling !== undefined) who.ceilingPermissions = checkStrings(ceiling, 'ceiling');
  if (person !== undefined) {
    checkOptions(person, PERSON, 'person');
    const { id = '', role, permissions = [], groups = [] } = person;
    who.person = {
      id,
      role,
      permissions: checkStrings(permissions, 'person.permissions'),
      groups: checkStrings(groups, 'person.groups'),
    };
  }
  return who;
}

/** Someone who asks Kortix to do things: a session of an agent, or a person. */
export class Caller {
  /** @internal */
  protected readonly ask: <T>(question: (glue: Glue, project: number, who: Who) => T) => T;

  /** @internal */
  constructor(handle: Handle, who: Who) {
    this.ask = (question) => handle.call((glue, project) => question(glue, project, who));
    this.ask((glue, project, who) => glue.requireKnown(project, who));
  }

  /** Whether Kortix allows an action, such as `project.trigger.fire`. It throws for a name that is no permission. */
  can(action: string): Verdict {
    checkName(action, 'action');
    return this.ask((glue, project, who) => glue.can(project, who, action));
  }

  /** Whether the caller may create or prompt a session, or switch its agent. */
  canStart(request: AgentRequest = {}): Verdict {
    checkOptions(request, AGENT_REQUEST, 'request');
    return this.ask((glue, project, who) => glue.canStart(project, who, request.agent, request.createdWith));
  }

  /** Whether the caller may fire the trigger with this slug by hand. */
  canFire(trigger: string): Verdict {
    checkName(trigger, 'trigger');
    return this.ask((glue, project, who) => glue.canFire(project, who, trigger));
  }

  /** Whether the caller may push to a ref, or delete it: the session's own branch, the default one, or any other. */
  canPush(target: PushTarget, options: { delete?: boolean } = {}): Verdict {
    checkChoice(target, 'target', ['own', 'default', 'other']);
    checkOptions(options, { delete: 'boolean' });
    const deletes = options.delete ?? false;
    return this.ask((glue, project, who) => glue.canPush(project, who, target, deletes));
  }
}

/** What one person may do in a project. Every answer is for the project's present text. */
export class ProjectPerson extends Caller {
  /** Whether the agent is one that they may run. `canStart` also asks for the permission to start sessions. */
  mayRun(agent: string): Verdict {
    checkName(agent, 'agent');
    return this.ask((glue, project, who) => glue.mayRun(project, who, agent));
  }
}
