#!/usr/bin/env node
import { CommanderError } from 'commander';
import { RemitError } from '../error.js';
import { program } from './program.js';
import { printable } from './project/terminal.js';

/** The command could not do its job: wrong usage, or input that cannot be read. A verdict of "no" is 1. */
const EXIT_UNUSABLE = 2;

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
