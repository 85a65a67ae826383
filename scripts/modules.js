// Builds the WebAssembly modules into npm/src/generated, then the TypeScript into npm/dist.
import { createHash } from 'node:crypto';
import { chmodSync, cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { diagnosticReasons } from './diagnostic-reasons.js';
import { wasmFileOf, writeEdgeCopies } from './edge.js';
import { root, run, runInstalled, say } from './shell.js';
import { ensureToolchain, WASM_TARGET } from './toolchain.js';

/** Each module's name, and the crate that it is built from. */
export const MODULES = {
  core: 'remit-wasm',
  validate: 'remit-validate-wasm',
  client: 'remit-client',
  host: 'remit-host-wasm',
  gate: 'remit-gate-wasm',
};

const GENERATED = join(root, 'npm/src/generated');
const DIST = join(root, 'npm/dist');
const TARGET_DIR = resolve(root, process.env.CARGO_TARGET_DIR ?? 'target');
const WASM_OPT_FLAGS = [
  '-O3',
  // Small functions, with like beside like, compress better.
  '--one-caller-inline-max-function-size=30',
  '--reorder-functions-by-name',
  '--low-memory-unused',
  '--zero-filled-memory',
  '--strip-debug',
  '--strip-producers',
  // Named one by one: `--all-features` lets binaryen emit instructions that Node 20 rejects.
  '--enable-bulk-memory',
  '--enable-multivalue',
  '--enable-nontrapping-float-to-int',
  '--enable-reference-types',
  '--enable-sign-ext',
];

/** @param {string} name @param {string} crate @param {boolean} dev */
function buildModule(name, crate, dev) {
  const profile = dev ? 'wasm-dev' : name === 'core' ? 'wasm' : 'wasm-small';
  say(`building the ${name} module`);
  run('cargo', 'build', '--quiet', '--package', crate, '--target', WASM_TARGET, '--profile', profile);
  const compiled = join(TARGET_DIR, WASM_TARGET, profile, `${crate.replaceAll('-', '_')}.wasm`);

  // Binding and shrinking take longer than a build that has nothing to do, so skip them for the same input.
  const stampFile = join(GENERATED, `${name}.stamp`);
  const hash = createHash('sha256').update(WASM_OPT_FLAGS.join());
  for (const input of [compiled, join(root, 'crates/xtask/src/main.rs')]) hash.update(readFileSync(input));
  const stamp = hash.digest('hex');
  if (existsSync(stampFile) && readFileSync(stampFile, 'utf8') === stamp) return;

  rmSync(stampFile, { force: true });
  run('cargo', 'run', '--quiet', '--package', 'xtask', '--', compiled, GENERATED, name);
  const wasm = join(GENERATED, `${name}.wasm`);
  if (!dev) runInstalled('binaryen/bin/wasm-opt', ...WASM_OPT_FLAGS, wasm, '--output', wasm);
  writeFileSync(stampFile, stamp);
}

function buildTypeScript() {
  say('compiling TypeScript');
  rmSync(DIST, { recursive: true, force: true });
  cpSync(GENERATED, join(DIST, 'generated'), { recursive: true, filter: (path) => !/\.(stamp|wasm)$/.test(path) });
  for (const name of Object.keys(MODULES)) cpSync(join(GENERATED, `${name}.wasm`), join(DIST, wasmFileOf(name)));
  runInstalled('typescript/bin/tsc', '--project', 'npm');
  chmodSync(join(DIST, 'cli/main.js'), 0o755);
  writeFileSync(join(DIST, 'cli/diagnostics.json'), JSON.stringify(Object.fromEntries(diagnosticReasons())));
  writeEdgeCopies(DIST, Object.keys(MODULES));
}

/** @param {{ dev?: boolean, only?: string[] }} options `only` keeps the other modules as they were last built. */
export function build({ dev = false, only = Object.keys(MODULES) } = {}) {
  ensureToolchain();
  for (const [name, crate] of Object.entries(MODULES)) {
    if (only.includes(name) || !existsSync(join(GENERATED, `${name}.stamp`))) buildModule(name, crate, dev);
  }
  // In a process of its own, because set-up loads this file before any package is installed.
  run(process.execPath, 'scripts/carry.js', ...(dev ? ['--quick'] : []), ...Object.keys(MODULES));
  buildTypeScript();
}
