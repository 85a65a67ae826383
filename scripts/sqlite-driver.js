import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { root, runNpm, say } from './shell.js';

/**
 * Compiles `better-sqlite3` for the tests of the stores. `allowScripts` keeps npm from doing so, because npm installs
 * every development package to build a git dependency, and the build has no use for this one.
 */
export function ensureSqliteDriver() {
  const driver = join(root, 'node_modules/better-sqlite3');
  if (existsSync(join(driver, 'build/Release/better_sqlite3.node'))) return;
  say('building the SQLite driver');
  runNpm('run', '--prefix', driver, 'install');
}
