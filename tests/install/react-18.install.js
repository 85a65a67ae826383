// The hooks' own tests, which `npm test` runs on React 19.
import assert from 'node:assert/strict';
import { cpSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { root } from '../../scripts/shell.js';
import { emptyFolder, install, locked, run, tarball } from './support.js';

test('the hooks pass their tests on React 18', () => {
  const outer = emptyFolder();
  const folder = join(outer, 'project');
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
  const usingReact = locked('@testing-library/react', '@tanstack/react-query');
  install(folder, tarball, 'react@18.3.1', 'react-dom@18.3.1', ...usingReact);
  // The tests' other tools are found one folder up.
  symlinkSync(join(root, 'node_modules'), join(outer, 'node_modules'));
  for (const part of ['npm/test', 'docs', 'README.md'])
    cpSync(join(root, part), join(folder, part), { recursive: true });

  assert.equal(run(folder, 'node', '--print', 'require("react").version'), '18.3.1');
  const report = run(
    folder,
    'node',
    '--test',
    '--test-reporter=tap',
    'npm/test/react/hooks.test.js',
    'npm/test/client/react.test.js',
  );
  assert.match(report, /^# pass [1-9]\d/m);
});
