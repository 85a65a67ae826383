// Edge runtimes may not compile WebAssembly from bytes. Each gets a copy of the JavaScript, which an export condition
// selects, where the base64 of each module gives way to an import of its file. Subpath imports would save the copies,
// but a page with no bundler cannot resolve them.
import { cpSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Each export condition, and what follows the path in its import of a compiled module. */
export const EDGE_CONDITIONS = { workerd: '', 'edge-light': '?module' };

const NEEDS_NODE = ['cli', 'lsp', 'node'];

/** @param {string} name */
export const wasmFileOf = (name) => (name === 'core' ? 'remit.wasm' : `remit-${name}.wasm`);

/** @param {string} dist @param {string[]} modules */
export function writeEdgeCopies(dist, modules) {
  const parts = readdirSync(dist).filter((part) => !NEEDS_NODE.includes(part));
  const filter = (/** @type {string} */ path) => !/(\.d\.ts|\.wasm|-base64\.js)$/.test(path);
  for (const [condition, query] of Object.entries(EDGE_CONDITIONS)) {
    for (const part of parts) cpSync(join(dist, part), join(dist, condition, part), { recursive: true, filter });
    for (const name of modules) {
      const source = `import compiled from '../../${wasmFileOf(name)}${query}';\nexport default compiled;\n`;
      writeFileSync(join(dist, condition, 'generated', `${name}-base64.js`), source);
    }
  }
}
