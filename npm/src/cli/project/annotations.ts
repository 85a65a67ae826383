import { join, relative, sep } from 'node:path';
import type { Checkout } from './checkout.js';
import type { Finding } from './findings.js';

const COMMANDS = { error: 'error', warning: 'warning', note: 'notice' } as const;

/** GitHub Actions workflow commands. Their paths start at the workspace, whatever the working directory is. */
export function annotations(checkout: Checkout, findings: Finding[]): string[] {
  const encode = (text: string, special: RegExp) => text.replace(special, encodeURIComponent);
  return findings.map(({ level, title, message, file, range }) => {
    const properties = Object.entries({
      file: relative(process.env.GITHUB_WORKSPACE ?? '.', join(checkout.root, file)).replaceAll(sep, '/'),
      ...(range && { line: range.start.line, endLine: range.end.line }),
      // GitHub takes columns only for a range on one line.
      ...(range && range.start.line === range.end.line && { col: range.start.column, endColumn: range.end.column }),
      title,
    }).map(([key, value]) => `${key}=${encode(String(value), /[%\r\n:,]/g)}`);
    return `::${COMMANDS[level]} ${properties.join(',')}::${encode(message, /[%\r\n]/g)}`;
  });
}
