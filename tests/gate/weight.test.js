import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { build } from 'vite';
import base64 from '../../npm/dist/generated/gate-base64.js';

// Only the optimiser removes the names of functions.
const hasNames =
  WebAssembly.Module.customSections(new WebAssembly.Module(Buffer.from(base64, 'base64')), 'name').length > 0;

test('the gate, bundled and gzipped, is at most 200 kB', { skip: hasNames && 'this is a --dev build' }, async (t) => {
  const lib = { entry: fileURLToPath(import.meta.resolve('agent-remit/gate')), formats: ['cjs'] };
  const [{ output }] = await build({ configFile: false, logLevel: 'silent', build: { lib, write: false } });
  const { length } = gzipSync(output[0].code, { level: 9 });
  t.diagnostic(`${length} bytes`);
  assert.ok(length <= 200_000);
});
