// The comment above each diagnostic's code, which explains it in the reference and in SARIF.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './shell.js';

const DECLARATION = /^((?:\/\/\/ .*\r?\n)*).*: Code = Code\("([^"]+)"\);/gm;

/** @returns {[code: string, reason: string][]} */
export function diagnosticReasons() {
  const crates = join(root, 'crates');
  const sources = readdirSync(crates, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.rs'));
  const declarations = sources.flatMap((name) => [...readFileSync(join(crates, name), 'utf8').matchAll(DECLARATION)]);
  return declarations.map(([, comment = '', code = '']) => [code, comment.replace(/\s*^\/\/\//gm, '').trim()]);
}
