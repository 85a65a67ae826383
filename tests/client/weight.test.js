import assert from 'node:assert/strict';
import { basename } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import base64 from '../../npm/dist/generated/client-base64.js';
import { bundle } from './bundle.js';

const wasm = Buffer.from(base64, 'base64');
// The optimiser removes the names of functions.
const isDevBuild = WebAssembly.Module.customSections(new WebAssembly.Module(wasm), 'name').length > 0;

test('the module is at most 90 kB gzipped', { skip: isDevBuild && 'this is a --dev build' }, (t) => {
  const size = gzipSync(wasm).length;
  t.diagnostic(`${size} bytes`);
  assert.ok(size <= 90_000);
});

const modulesIn = (files) =>
  files
    .filter((file) => file.endsWith('-base64.js'))
    .map((file) => basename(file))
    .sort();

test('agent-remit/client pulls in no other module, and no package', async () => {
  const { files, imports } = await bundle('agent-remit/client');
  assert.deepEqual([modulesIn(files), imports], [['client-base64.js'], []]);
});

test('of the hooks, only the one that reviews pulls in the core', async () => {
  const others = ['KortixProvider', 'useAskedYou', 'useFeatureFlag', 'useRuntimeSupports', 'useSessionMessageAuthors'];
  const { files, imports } = await bundle('agent-remit/client/react', others);
  assert.deepEqual([modulesIn(files), imports.sort()], [['client-base64.js'], ['@tanstack/react-query', 'react']]);
  const all = await bundle('agent-remit/client/react');
  assert.deepEqual(modulesIn(all.files), ['client-base64.js', 'core-base64.js']);
});
