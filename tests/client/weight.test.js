import assert from 'node:assert/strict';
import { basename } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import base64 from '../../npm/dist/generated/client-base64.js';
import { bundle } from './bundle.js';

const wasm = Buffer.from(base64, 'base64');
// The optimiser removes the names of functions.
const isDevBuild = WebAssembly.Module.customSections(new WebAssembly.Module(wasm), 'name').length > 0;

test('the module is at most 60 kB gzipped', { skip: isDevBuild && 'this is a --dev build' }, (t) => {
  const size = gzipSync(wasm).length;
  t.diagnostic(`${size} bytes`);
  assert.ok(size <= 60_000);
});

for (const [entry, packages] of [
  ['agent-remit/client', []],
  ['agent-remit/client/react', ['@tanstack/react-query', 'react']],
]) {
  test(`${entry} pulls in neither of the other modules`, async () => {
    const { files, imports } = await bundle(entry);
    const generated = files.filter((file) => file.includes('/generated/')).map((file) => basename(file));
    assert.deepEqual(generated.sort(), ['client-base64.js', 'client.js']);
    assert.deepEqual(imports.sort(), packages);
  });
}
