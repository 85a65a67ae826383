import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { root } from '../../scripts/shell.js';
import { checkInNode, createProject } from './support.js';

test('a git URL builds the last commit, and import, require and the command validate a manifest', () => {
  checkInNode(createProject('node', `git+${pathToFileURL(root)}`));
});
