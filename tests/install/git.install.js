import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { root } from '../../scripts/shell.js';
import { checkInNode, createProject, env } from './support.js';

test('a git URL builds the last commit without the SQLite driver, and the package works', () => {
  // Building the driver would now fail the install: it may not be downloaded, and there is no C++ compiler.
  Object.assign(env, { npm_config_build_from_source: 'true', CXX: 'false' });
  checkInNode(createProject('node', `git+${pathToFileURL(root)}`));
});
