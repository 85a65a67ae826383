import assert from 'node:assert/strict';
import { test } from 'node:test';
import { EDGE_CONDITIONS } from '../../scripts/edge.js';
import { root } from '../../scripts/shell.js';
import { bin, run, tarball } from './support.js';

test('publint finds nothing', () => {
  run(root, bin(root, 'publint'), 'run', '--strict', tarball);
});

test('Are the Types Wrong finds nothing', () => {
  // The package is ES modules alone, which Node 20.19 can also `require`. The wasm file has no types.
  const exceptions = ['--ignore-rules', 'cjs-resolves-to-esm', '--exclude-entrypoints', './remit.wasm'];
  run(root, bin(root, 'attw'), tarball, ...exceptions);
});

test('the tarball holds the build and the licence, and nothing of the workshop', () => {
  const files = run(root, 'tar', '-tzf', tarball).split('\n');
  const beside = files.filter((file) => !/^package\/(npm\/dist\/.*\.(js|json|d\.ts|wasm)|README\.md)$/.test(file));
  assert.deepEqual(beside.sort(), ['package/LICENSE', 'package/package.json']);
});

test("every entry but Node's leads an edge runtime to its own copy", () => {
  const { exports } = JSON.parse(run(root, 'tar', '-xzOf', tarball, 'package/package.json'));
  for (const [name, targets] of Object.entries(exports).filter(([name, { types }]) => types && name !== './node')) {
    const copies = Object.keys(EDGE_CONDITIONS).map((edge) => [
      edge,
      targets.default.replace('/dist/', `/dist/${edge}/`),
    ]);
    assert.deepEqual(
      Object.entries(targets),
      [['types', targets.types], ...copies, ['default', targets.default]],
      name,
    );
  }
});
