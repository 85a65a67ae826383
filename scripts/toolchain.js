import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { ask, fail, root, run, say } from './shell.js';

export const WASM_TARGET = 'wasm32-unknown-unknown';
const CONDA_PREFIX = join(root, 'target', 'toolchain');
const CONDA_PACKAGES = ['rust=1.96', `rust-std-${WASM_TARGET}=1.96`];

function hasWasmTarget() {
  const libraries = ask('rustc', '--print', 'target-libdir', '--target', WASM_TARGET);
  return libraries !== undefined && existsSync(libraries);
}

function putCondaToolchainOnPath() {
  process.env.PATH = join(CONDA_PREFIX, 'bin') + delimiter + process.env.PATH;
}

/** Leaves a Rust that can build for WebAssembly on this process's PATH, or exits saying what is missing. */
export function ensureToolchain() {
  if (hasWasmTarget()) return;
  if (existsSync(CONDA_PREFIX)) {
    putCondaToolchainOnPath();
    if (hasWasmTarget()) return;
  }
  if (ask('rustup', '--version')) {
    say(`adding the ${WASM_TARGET} target with rustup`);
    ask('rustup', 'target', 'add', WASM_TARGET);
    if (hasWasmTarget()) return;
  }
  if (ask('micromamba', '--version')) {
    say('rustup could not supply the target; installing Rust from conda-forge into target/toolchain');
    run('micromamba', 'create', '--yes', '--quiet', '--prefix', CONDA_PREFIX, '-c', 'conda-forge', ...CONDA_PACKAGES);
    putCondaToolchainOnPath();
    if (hasWasmTarget()) return;
  }
  const missing = ask('cargo', '--version') ? `Rust's ${WASM_TARGET} target` : 'Rust';
  fail(`${missing} is missing. Install rustup (https://rustup.rs), then run: rustup target add ${WASM_TARGET}`);
}
