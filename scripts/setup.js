// Gets a fresh clone ready. It runs before any package is installed, so it imports none.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { build } from './modules.js';
import { fail, root, runNpm, say } from './shell.js';
import { ensureSqliteDriver } from './sqlite-driver.js';
import { ensureToolchain } from './toolchain.js';

/** @param {string} path */
const modified = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

export function setUp() {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19)) fail(`Node 20.19 or later is needed; this is ${process.version}`);
  ensureToolchain();
  if (modified('node_modules/.package-lock.json') < modified('package-lock.json')) {
    say('installing npm packages (the first build takes a few minutes)');
    // `npm ci` ends with the `prepare` script, which is the build.
    runNpm('ci', '--no-audit', '--no-fund');
  } else {
    ensureSqliteDriver();
    build();
  }
}
