import { type Command, InvalidArgumentError, Option } from 'commander';
import { addHostFlags, notBlank } from './flags.js';
import type { RemoteOptions } from './remote.js';
import type { ServeOptions } from './serve.js';
import type { ListOptions } from './sessions.js';

const DEFAULT_PORT = 8008;

/** Each command loads its code when it runs, so that the others start without the host or the client. */
export function addHostCommands(program: Command): void {
  // Otherwise a word of a message, such as `-V`, would be taken for an option of the program.
  program.enablePositionalOptions();

  program
    .command('serve')
    .description('run a local stand-in for Kortix on this project, for development')
    .argument('[dir]', "the project's folder", '.')
    .option('--port <number>', 'the port, or 0 for any free one', parsePort, DEFAULT_PORT)
    .option('--host <address>', 'the address to listen on', notBlank, '127.0.0.1')
    .option('--settings <file>', 'members, roles, ceilings and flags, in YAML', notBlank)
    .option('--data <file>', 'keep everything in this SQLite file', notBlank)
    .option('--json', 'print the address and the tokens as lines of JSON')
    .action(async (dir: string, options: ServeOptions) => (await import('./serve.js')).serve(dir, options));

  program
    .command('send')
    .description('ask people a question, or send a message to a session')
    .helpOption(false)
    .allowUnknownOption()
    .argument('[words...]')
    .configureHelp({ formatHelp: () => SEND_USAGE })
    // Its words have Kortix's own grammar, so it reads them as they were typed.
    .action(async () => (await import('./send.js')).send(program.args.slice(1), SEND_USAGE));

  const sessions = program.command('sessions').description("read a host's sessions");
  remote(sessions.command('ls').alias('list'))
    .description('list the first page of sessions')
    .option('--asked', 'conversations that you were asked into, answered or not')
    .addOption(new Option('--mine', 'top-level sessions that you started').conflicts(['shared', 'automated']))
    .addOption(new Option('--shared', 'top-level sessions that others started').conflicts('automated'))
    .option('--automated', 'top-level sessions that no person started')
    .addOption(
      new Option('--children <id>', 'the children of a session')
        .argParser(notBlank)
        .conflicts(['mine', 'shared', 'automated']),
    )
    .option('--search <text>', 'sessions whose title, agent, label or owner has this text', parseSearch)
    .option('--label <label>', 'sessions with this label; can be repeated', addLabel)
    .action(async (options: ListOptions) => (await import('./sessions.js')).listSessions(options));

  const access = program.command('access').description("read who can reach a host's project");
  remote(access.command('ls').alias('list'))
    .description('list the people, with their roles')
    .action(async (options: RemoteOptions) => (await import('./project.js')).listAccess(options));

  const projects = program.command('projects').description("change a host's project");
  const features = projects.command('features').description("switch the project's flags");
  for (const [name, enabled] of [['enable', true] as const, ['disable', false] as const]) {
    remote(features.command(name))
      .description(`turn a flag ${enabled ? 'on' : 'off'}`)
      .argument('<feature>', 'such as human_messaging')
      .action(async (feature: string, options: RemoteOptions) =>
        (await import('./project.js')).setFeature(feature, enabled, options),
      );
  }
}

const SEND_USAGE = `Usage: remit send <target>... <text>... [options]
       remit send <target>... -p <text> [options]

Ask people a question, or send a message to a session. The targets are either
email addresses, which opens a conversation with those people, or one session id.

Options:
  -p, --prompt <text>  the text; write --prompt=<text> if it begins with "-"
  --name <title>       the conversation's title
  --project <id>       the project (default: KORTIX_PROJECT_ID)
  --host <url>         the host (default: KORTIX_API_URL)
  --json               print the result as JSON
  -h, --help           display help for command

The sender is whoever holds KORTIX_TOKEN: a person, or a session's agent.
`;

/** Adds the options of every command that talks to a host. */
function remote(command: Command): Command {
  return addHostFlags(command).option('--json', "print the host's reply as JSON");
}

function parsePort(value: string): number {
  if (!/^\d+$/.test(value) || Number(value) > 65_535) throw new InvalidArgumentError('A port is 0 to 65535.');
  return Number(value);
}

function parseSearch(value: string): string {
  const text = notBlank(value).trim();
  if (text.length > 200) throw new InvalidArgumentError('It may have at most 200 characters.');
  return text;
}

function addLabel(value: string, labels: string[] = []): string[] {
  return [...labels, notBlank(value)];
}
