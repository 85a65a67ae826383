import type { Checkout } from './checkout.js';
import type { Finding } from './findings.js';
import { printable } from './terminal.js';

const MOST_LISTED = 20;

/** Exits 1. Output for a program is sent elsewhere, so with `isForProgram` the reasons go to standard error as well. */
export function fail(checkout: Checkout, findings: Finding[], verdict: string, isForProgram: boolean): void {
  process.exitCode = 1;
  if (!isForProgram) return;
  const lines = findings.slice(0, MOST_LISTED).map(({ file, range, message }) => {
    return `${range ? checkout.place({ file, range }) : checkout.path(file)}: ${message}`;
  });
  if (findings.length > MOST_LISTED) lines.push(`And ${findings.length - MOST_LISTED} more.`);
  for (const line of [...lines, verdict]) console.error(`remit: ${printable(line)}`);
}
