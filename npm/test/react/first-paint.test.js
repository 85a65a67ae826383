import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { build } from 'vite';

/** Whether a bundler puts the WebAssembly in an entry's first chunks, and in any. */
async function bundle(entry) {
  const { output } = await build({
    configFile: false,
    logLevel: 'silent',
    build: {
      write: false,
      minify: false,
      rollupOptions: {
        input: fileURLToPath(import.meta.resolve(entry)),
        external: ['react'],
        preserveEntrySignatures: 'strict',
      },
    },
  });
  const first = output.find((chunk) => chunk.isEntry);
  const carriesModule = (chunk) => chunk.moduleIds?.some((id) => id.endsWith('core-base64.js'));
  const eager = output.filter((chunk) => chunk === first || first.imports.includes(chunk.fileName));
  return { eagerly: eager.some(carriesModule), atAll: output.some(carriesModule) };
}

test('the hooks leave the module to a later chunk', async () => {
  assert.deepEqual(await bundle('agent-remit/react'), { eagerly: false, atAll: true });
});

test('the slim entry does not carry it', async () => {
  assert.deepEqual(await bundle('agent-remit/slim'), { eagerly: false, atAll: false });
});
