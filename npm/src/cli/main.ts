#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { RemitError } from '../error.js';
import { addHostCommands } from './host/commands.js';
import { addProjectCommands } from './project/commands.js';

/** The command could not do its job: wrong usage, or input that cannot be read. A verdict of "no" is 1. */
const EXIT_UNUSABLE = 2;

const { version } = createRequire(import.meta.url)('../../../package.json') as { version: string };
const program = new Command('remit')
  .description('Validate a Kortix project, and see what its agents may do and why.')
  .version(version)
  .exitOverride();
addProjectCommands(program);
addHostCommands(program);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof RemitError) console.error(`remit: ${error.message}`);
  else if (!(error instanceof CommanderError)) throw error;
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : EXIT_UNUSABLE;
}
