import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { ANSWER, bin, checkInNode, createProject, install, locked, run, tarball } from './support.js';

const folder = createProject('node', tarball);
const STRICT = ['--noEmit', '--strict', '--exactOptionalPropertyTypes', '--target', 'es2022', '--types', ''];
const RESOLUTIONS = [
  ['--module', 'nodenext'],
  ['--module', 'preserve', '--moduleResolution', 'bundler'],
];

function checkTypes(...files) {
  for (const resolution of RESOLUTIONS) run(folder, bin(folder, 'tsc'), ...STRICT, ...resolution, ...files);
}

test('import, require and the command validate a manifest', () => checkInNode(folder));

test('it brings no optional peer along', () => {
  const { peerDependencies } = JSON.parse(readFileSync(join(folder, 'node_modules/agent-remit/package.json'), 'utf8'));
  const peers = Object.keys(peerDependencies);
  assert.ok(peers.includes('better-sqlite3'));
  assert.deepEqual(
    peers.filter((name) => existsSync(join(folder, 'node_modules', name))),
    [],
  );
});

test('slim works with the raw wasm', () => assert.equal(run(folder, 'node', 'slim.js'), ANSWER));

test('the client, the host, the gate and readProject work with no peer, and a store says what it lacks', () => {
  run(folder, 'node', 'services.js');
});

test('the declarations pass strict checks with no other types installed', () => {
  install(folder, ...locked('typescript'));
  checkTypes('types.ts');
});

test('with the peers installed, every entry can be imported, required and type-checked', () => {
  const editor = ['autocomplete', 'lint', 'state', 'view'].map((name) => `@codemirror/${name}`);
  install(folder, ...locked('react', '@types/react', '@tanstack/react-query', ...editor));
  run(folder, 'node', 'entries.cjs');
  checkTypes('peer-types.ts');
});
