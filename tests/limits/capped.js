import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';

// Far above what any case needs: these catch a hang or a blow-up, and time nothing.
const SECONDS = 180;
const MEMORY_MIB = 1024;
const WASM_PAGES_IN_A_MIB = 16;
const FLAGS = [`--max-old-space-size=${MEMORY_MIB}`, `--wasm-max-mem-pages=${MEMORY_MIB * WASM_PAGES_IN_A_MIB}`];

const [file, chosen] = process.argv.slice(1);

/** A test whose body runs in a process of its own, with caps on its time, its heap and its WebAssembly memory. */
export async function capped(name, body) {
  if (chosen === undefined) {
    test(name, () => {
      const child = spawnSync(process.execPath, [...FLAGS, file, name], { encoding: 'utf8', timeout: SECONDS * 1000 });
      assert.ifError(child.error);
      assert.equal(child.stdout, 'passed\n', child.stderr);
    });
  } else if (chosen === name) {
    await body();
    console.log('passed');
  }
}
