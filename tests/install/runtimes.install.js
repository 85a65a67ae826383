import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { ANSWER, bin, createProject, run, tarball } from './support.js';

const COMMAND = 'node_modules/agent-remit/npm/dist/cli/main.js';
const RUNTIMES = [
  {
    name: 'deno',
    version: '2.9.6',
    flags: ['run', '--allow-read', '--allow-env', '--allow-run=git'],
    toWrite: ['--allow-write', '--allow-sys'],
  },
  { name: 'bun', version: '1.5.0', flags: ['--no-install'], toWrite: [] },
];

for (const { name, version, flags, toWrite } of RUNTIMES) {
  describe(name, () => {
    const folder = createProject('node', tarball, `${name}@${version}`);
    const start = (...args) => run(folder, bin(folder, name), ...flags, ...args);

    test('validates and decides', () => assert.equal(start('import.js'), ANSWER));
    test('runs slim', () => assert.equal(start('slim.js'), ANSWER));
    test('runs the client, the host, the gate and readProject', () => void start('services.js'));
    test('runs the command', () => assert.equal(JSON.parse(start(COMMAND, 'validate', '--json')).valid, true));
    test('writes a fix', () => {
      const manifest = join(folder, 'kortix.yaml');
      const trigger = (cron) => `triggers:\n  - { slug: t, type: cron, cron: "${cron}", prompt: x }\n`;
      const before = readFileSync(manifest, 'utf8');
      writeFileSync(manifest, before + trigger('0 3 * * *'));
      start(...toWrite, COMMAND, 'validate', '--fix');
      assert.equal(readFileSync(manifest, 'utf8'), before + trigger('0 0 3 * * *'));
    });
  });
}
