// `remit can`: the questions that Kortix answers with yes or no.
import type { Command } from 'commander';
import {
  type Account,
  type Agent,
  type AppAccess,
  type Caller,
  type Ceiling,
  type Person,
  type Project,
  type ProjectPerson,
  type PushTarget,
  personalAccess,
  type Reading,
  RemitError,
  type Role,
  type SessionFacts,
  type Verdict,
} from '../../index.js';
import { printAnswer, verdictText } from './answers.js';
import { Checkout } from './checkout.js';
import { ceilingOption, jsonValue, kortixOption, type ProjectFlags, projectCommand, roleOption } from './flags.js';

interface Flags extends ProjectFlags, Account {
  as?: string;
  kortix?: Reading;
  ceiling?: Ceiling;
  role?: Role;
  person?: Person;
  createdWith?: string;
  session?: SessionFacts;
  delete?: boolean;
  egressEnforced?: boolean;
  access?: AppAccess;
}

export function addCan(program: Command): void {
  const can = program.command('can').description('ask whether Kortix lets an agent or a person do something');
  question(can, 'do <permission>', 'use a permission', (project, action, flags) =>
    callerOf(project, flags).can(action),
  );
  question(can, 'start [agent]', 'create or prompt a session', (project, agent, flags) =>
    callerOf(project, flags).canStart({ agent, createdWith: flags.createdWith }),
  ).option('--created-with <agent>', 'for a prompt, the agent that the session was created with');
  question(can, 'fire <trigger>', 'fire a trigger by hand', (project, slug, flags) =>
    callerOf(project, flags).canFire(slug),
  );
  question(can, 'run <agent>', 'as a person, run an agent', (project, agent, flags) =>
    personOf(project, flags).mayRun(agent),
  );
  question(can, 'push <target>', 'push to a ref: own, default or other', (project, target, flags) =>
    callerOf(project, flags).canPush(target as PushTarget, { delete: flags.delete }),
  ).option('--delete', 'delete the ref instead');
  question(can, 'receive <secret>', 'as an agent, receive a secret', (project, secret, flags) =>
    agentOf(project, flags).receivesSecret(secret, { egressEnforced: flags.egressEnforced }),
  )
    .option('--egress-enforced', 'the secret is egress-enforced')
    .option('--no-egress-enforced', 'it is exposed as an environment variable');
  question(can, 'open <app>', 'as an agent, open an App', (project, app, flags) =>
    agentOf(project, flags).canOpenApp(app, { access: flags.access }),
  ).option('--access <mode>', "the App's access mode: public, project, restricted, private or password");
  question(can, 'use-personal <owner>', "as a session, use one person's own accounts and secrets", (_, owner, flags) =>
    personalAccess(flags.session ?? {}, owner),
  ).requiredOption('--session <json>', 'how it began: { origin, person, promptedBy, shared }', jsonValue);
}

function question(
  can: Command,
  usage: string,
  description: string,
  ask: (project: Project, argument: string, flags: Flags) => Verdict,
): Command {
  return projectCommand(can, usage, description)
    .option('--as <agent>', 'ask for a session of this agent')
    .addOption(kortixOption())
    .addOption(ceilingOption())
    .addOption(roleOption('ask for a person, or with --as name the one behind it'))
    .option('--person <json>', 'more about that person: { id, permissions, groups }', jsonValue)
    .option('--assignments <json>', 'who is assigned which agent: [{ agent, user | group | everyone }]', jsonValue)
    .option('--requires-declared-agents', 'the project starts only agents that are declared')
    .option('--no-requires-declared-agents', 'it starts others too, with no grants')
    .action(async (argument: string, flags: Flags) => {
      const checkout = await Checkout.open(flags);
      const verdict = ask(checkout.project, argument, flags);
      printAnswer(flags, verdict, () => verdictText(checkout, verdict));
      if (!verdict.allowed) process.exitCode = 1;
    });
}

function personIn({ role, person }: Flags): Person | undefined {
  return role ? { ...person, role } : person;
}

function accountOf({ assignments, requiresDeclaredAgents }: Flags): Account {
  return { assignments, requiresDeclaredAgents };
}

function callerOf(project: Project, flags: Flags): Caller {
  if (flags.as !== undefined) return agentOf(project, flags);
  if (personIn(flags)) return personOf(project, flags);
  throw new RemitError('usage', 'Say who asks: an agent with `--as`, or a person with `--role`.');
}

function agentOf(project: Project, flags: Flags): Agent {
  const { as, kortix, ceiling } = flags;
  if (as === undefined) throw new RemitError('usage', 'Name the agent with `--as`.');
  return project.agent(as, { ...accountOf(flags), kortix, ceiling, person: personIn(flags) });
}

function personOf(project: Project, flags: Flags): ProjectPerson {
  const person = personIn(flags);
  if (!person) throw new RemitError('usage', 'Describe the person with `--role` or `--person`.');
  if (flags.kortix) throw new RemitError('usage', '`--kortix` is for questions about an agent, named with `--as`.');
  return project.person(person, accountOf(flags));
}
