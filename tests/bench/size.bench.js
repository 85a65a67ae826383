// Sizes after gzip at level 9. An entry is bundled and minified, as a page would ship it.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { build } from 'vite';

const kilobytes = (bytes) => `${(bytes.length / 1000).toFixed(0)} kB`;
const print = (name, bytes) =>
  console.log(`  ${name}: ${kilobytes(gzipSync(bytes, { level: 9 }))} gzipped, of ${kilobytes(bytes)}`);

for (const name of ['core', 'client', 'host', 'gate']) {
  print(`${name}.wasm`, readFileSync(new URL(`../../npm/src/generated/${name}.wasm`, import.meta.url)));
}
for (const entry of ['agent-remit', 'agent-remit/slim']) {
  const lib = { entry: fileURLToPath(import.meta.resolve(entry)), formats: ['cjs'] };
  const [{ output }] = await build({ configFile: false, logLevel: 'silent', build: { lib, write: false } });
  print(entry, Buffer.from(output[0].code));
}
