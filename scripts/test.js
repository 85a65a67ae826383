// Sets up, then runs the Rust tests and every `*.test.js` under npm/test and tests.
import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { setUp } from './setup.js';
import { root, run, say } from './shell.js';

setUp();
say('running the Rust tests');
run('cargo', 'test', '--quiet', '--workspace');

say('running the JavaScript tests');
const files = ['npm/test', 'tests'].flatMap((folder) =>
  readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.test.js') && !name.includes('node_modules'))
    .map((name) => join(folder, name)),
);
const concurrency = `--test-concurrency=${availableParallelism()}`;
run(process.execPath, '--test', '--test-reporter=spec', concurrency, ...files.sort());
