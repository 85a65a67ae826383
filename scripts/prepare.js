// What npm runs after it installs a clone's packages, before it packs, and to build a git dependency.
import { build } from './modules.js';
import { root } from './shell.js';
import { ensureSqliteDriver } from './sqlite-driver.js';

// npm builds a git dependency in its cache, where no test will run.
if (!root.includes('_cacache')) ensureSqliteDriver();
build();
