#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command, CommanderError, Option } from 'commander';
import { RemitError } from '../error.js';
import { addHostCommands } from './host/commands.js';
import { addProjectCommands } from './project/commands.js';
import { printable } from './project/terminal.js';

/** The command could not do its job: wrong usage, or input that cannot be read. A verdict of "no" is 1. */
const EXIT_UNUSABLE = 2;

const { version } = createRequire(import.meta.url)('../../../package.json') as { version: string };
const program = new Command('remit')
  .description('Validate a Kortix project, and see what its agents may do and why.')
  .version(version)
  .configureHelp({
    subcommandTerm: (command) => `${command.name()} ${command.usage().replace('[options]', '').trim()}`,
  })
  .exitOverride();
addProjectCommands(program);
addHostCommands(program);
program
  .command('lsp')
  .description('run the language server, for an editor')
  .option('--stdio', 'talk on standard input and output, as it always does')
  .addOption(new Option('--clientProcessId <id>').hideHelp())
  .action(async () => (await import('../lsp/server.js')).serve());

// A reader such as `head` may leave before the output ends.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof RemitError) {
    for (const line of error.message.split('\n')) console.error(`remit: ${printable(line)}`);
  } else if (!(error instanceof CommanderError)) {
    // Left to Node, a fault would exit 1 and pass for a verdict.
    console.error(error);
  }
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : EXIT_UNUSABLE;
}
