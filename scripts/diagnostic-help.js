// What docs/diagnostics says of each code, for the command to put in SARIF.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './shell.js';

/** @returns {Record<string, string>} The paragraphs ahead of each entry's examples, with no links. */
export function diagnosticHelp() {
  const folder = join(root, 'docs/diagnostics');
  const pages = readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8').replaceAll('\r\n', '\n'));
  const entries = pages.flatMap((page) => [...page.matchAll(/^## `(.+)`\n([\s\S]*?)^Wrong:$/gm)]);
  return Object.fromEntries(
    entries.map(([, code, text = '']) => {
      const paragraphs = text
        .trim()
        .replace(/\[([^\]]+)\]\([^)]+\)/g, '$1')
        .split('\n\n');
      const prose = paragraphs.filter((paragraph) => !/^(Severity: |\||```)/.test(paragraph));
      return [code, prose.map((paragraph) => paragraph.replaceAll('\n', ' ')).join('\n\n')];
    }),
  );
}
