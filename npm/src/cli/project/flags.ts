// The flags that several commands share.
import { type Command, InvalidArgumentError, Option } from 'commander';
import { HARNESSES, READINGS } from '../../core/agent.js';
import type { AgentOptions, Ceiling, Role } from '../../index.js';

export interface ProjectFlags {
  dir?: string;
  manifest?: string;
  json?: boolean;
}

export type SessionFlags = Pick<AgentOptions, 'harness' | 'kortix' | 'home' | 'slack'>;

export const DIR_HELP = "the project's folder (default: the current one)";
export const FILE_HELP = 'the manifest, if it is not kortix.yaml, kortix.yml or kortix.toml';

/** A subcommand that works on a project. */
export function projectCommand(parent: Command, usage: string, description: string): Command {
  return parent
    .command(usage)
    .description(description)
    .option('-C, --dir <dir>', DIR_HELP)
    .option('--manifest <path>', FILE_HELP)
    .option('--json', 'print the answer as one line of JSON');
}

export function harnessOption(): Option {
  return new Option('--harness <harness>', 'the program that runs the session').choices(HARNESSES).default('pi');
}

/** For a proof, which covers every harness unless one is named. */
export function oneHarnessOption(): Option {
  return new Option('--harness <harness>', 'only this one of pi and OpenCode').choices(HARNESSES);
}

export function ceilingsOption(): Option {
  return new Option('--ceilings <json>', 'the bound roles, by agent: { "support": "member" }').argParser(jsonValue);
}

export function withProofFlags(command: Command): Command {
  return command.addOption(oneHarnessOption()).addOption(ceilingsOption());
}

export function formatOption(...formats: string[]): Option {
  return new Option('--format <format>', 'how to print').choices(['text', 'json', ...formats]).default('text');
}

export function kortixOption(): Option {
  const help = "for a manifest with a kortix_version: answer as that version does, or as today's Kortix does";
  return new Option('--kortix <reading>', help).choices(READINGS);
}

export function withSessionFlags(command: Command): Command {
  return command
    .addOption(harnessOption())
    .addOption(kortixOption())
    .option('--home <path>', "the sandbox's home directory, for paths with ~")
    .option('--slack', 'the session was started from Slack');
}

export function sessionOf({ harness, kortix, home, slack }: SessionFlags): AgentOptions {
  return { harness, kortix, home, slack };
}

export function ceilingOption(): Option {
  const help = "the agent's bound role: manager, member, unknown, or its permissions with commas between";
  const parse = (value: string) => (/^\w+$/.test(value) ? (value as Ceiling) : commaList(value));
  return new Option('--ceiling <role>', help).argParser<Ceiling>(parse);
}

export function roleOption(help: string): Option {
  return new Option('--role <role>', help).choices(['owner', 'admin', 'manager', 'member'] satisfies Role[]);
}

export function commaList(value: string): string[] {
  return value
    .split(',')
    .map((name) => name.trim())
    .filter(Boolean);
}

export function jsonValue(value: string): unknown {
  try {
    return JSON.parse(value);
  } catch (error) {
    throw new InvalidArgumentError(`It is not JSON: ${(error as Error).message}.`);
  }
}
