// Usage: node scripts/carry.js [--quick] MODULE ...
// Writes each generated module as the text that its entry carries: compressed with Zstandard, then in base64.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Zstd } from '@hpcc-js/wasm-zstd';
import { root } from './shell.js';

const { values, positionals } = parseArgs({ allowPositionals: true, options: { quick: { type: 'boolean' } } });
const generated = (/** @type {string} */ name) => join(root, 'npm/src/generated', name);
const zstd = await Zstd.load();

for (const name of positionals) {
  const [wasm, file] = [readFileSync(generated(`${name}.wasm`)), generated(`${name}-base64.js`)];
  const header = `// The module whose SHA-256 is ${createHash('sha256').update(wasm).digest('hex')}.\n`;
  if (existsSync(file) && readFileSync(file, 'utf8').startsWith(header)) continue;
  const base64 = Buffer.from(zstd.compress(wasm, values.quick ? 3 : 19)).toString('base64');
  writeFileSync(file, `${header}export default '${base64}';\n`);
  writeFileSync(generated(`${name}-base64.d.ts`), 'declare const base64: string;\nexport default base64;\n');
}

// The decoder is copied in, since a page with no bundler cannot resolve a package's name.
const fzstd = (/** @type {string} */ path) => readFileSync(join(root, 'node_modules/fzstd', path), 'utf8');
writeFileSync(generated('fzstd.js'), `/*! fzstd\n${fzstd('LICENSE')}\n*/\n${fzstd('esm/index.mjs')}`);
writeFileSync(generated('fzstd.d.ts'), fzstd('lib/index.d.ts'));
