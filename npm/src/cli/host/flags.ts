import { type Command, InvalidArgumentError } from 'commander';

export function addHostFlags(command: Command): Command {
  return command
    .option('--project <id>', 'the project (default: KORTIX_PROJECT_ID)', notBlank)
    .option('--host <url>', 'the host (default: KORTIX_API_URL)', notBlank);
}

export function notBlank(value: string): string {
  if (value.trim() === '' || value.startsWith('--')) throw new InvalidArgumentError('It needs a value.');
  return value;
}
