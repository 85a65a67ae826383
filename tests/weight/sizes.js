// Sizes in bytes, after gzip at level 9.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { build } from 'vite';
import { wasmFileOf } from '../../scripts/edge.js';

const { exports, peerDependencies } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));
const gzipped = (bytes) => gzipSync(bytes, { level: 9 }).length;

/** Every entry that a page can import. */
export const ENTRIES = Object.keys(exports)
  .filter((path) => exports[path].workerd)
  .map((path) => path.replace('.', 'agent-remit'));

export const wasmOf = (module) => readFileSync(new URL(`../../npm/dist/${wasmFileOf(module)}`, import.meta.url));

export const moduleSize = (module) => gzipped(wasmOf(module));

/** The whole entry, bundled and minified as a page would ship it, with what it loads later and without its peers. */
export async function entrySize(entry) {
  const lib = { entry: fileURLToPath(import.meta.resolve(entry)), formats: ['cjs'] };
  const options = { lib, write: false, rolldownOptions: { external: Object.keys(peerDependencies) } };
  const [{ output }] = await build({ configFile: false, logLevel: 'silent', build: options });
  return output.reduce((total, chunk) => total + gzipped(chunk.code), 0);
}
