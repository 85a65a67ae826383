import { createRequire } from 'node:module';
import { Command, Option } from 'commander';
import { addHostCommands } from './host/commands.js';
import { addProjectCommands } from './project/commands.js';

const { version } = createRequire(import.meta.url)('../../../package.json') as { version: string };

/** Every command and flag. docs/commands.md is made from it. */
export const program = new Command('remit')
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
