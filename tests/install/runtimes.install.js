import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { ANSWER, bin, createProject, run, tarball } from './support.js';

const RUNTIMES = [
  { name: 'deno', version: '2.9.6', flags: ['run', '--allow-read', '--allow-env', '--allow-run=git'] },
  { name: 'bun', version: '1.5.0', flags: ['--no-install'] },
];

for (const { name, version, flags } of RUNTIMES) {
  describe(name, () => {
    const folder = createProject('node', tarball, `${name}@${version}`);
    const start = (...args) => run(folder, bin(folder, name), ...flags, ...args);

    test('validates and decides', () => assert.equal(start('import.js'), ANSWER));
    test('runs slim', () => assert.equal(start('slim.js'), ANSWER));
    test('runs the client, the host, the gate and readProject', () => void start('services.js'));
    test('runs the command', () => {
      assert.equal(
        JSON.parse(start('node_modules/agent-remit/npm/dist/cli/main.js', 'validate', '--json')).valid,
        true,
      );
    });
  });
}
