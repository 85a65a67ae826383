// Usage: npm run bench [-- NAME ... [--folder FOLDER]]. Runs each `*.bench.js`, or those named, in a process of its own.
// `validate` times the manifests below FOLDER in place of its own.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { setUp } from '../../scripts/setup.js';

const all = readdirSync(new URL('.', import.meta.url)).flatMap((file) => file.match(/^(.+)\.bench\.js$/)?.[1] ?? []);
const { values, positionals } = parseArgs({ allowPositionals: true, options: { folder: { type: 'string' } } });
const chosen = positionals.length > 0 ? positionals : all;
// npm runs a script from the package's root, and says where it was called from.
const folder = values.folder ? [resolve(process.env.INIT_CWD ?? '', values.folder)] : [];
const unknown = chosen.find((name) => !all.includes(name));
if (unknown) throw new Error(`There is no benchmark called ${unknown}. There are: ${all.join(', ')}.`);

setUp();
console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}`);
for (const name of chosen) {
  console.log(`\n${name}`);
  const file = fileURLToPath(new URL(`${name}.bench.js`, import.meta.url));
  if (spawnSync(process.execPath, [file, ...(name === 'validate' ? folder : [])], { stdio: 'inherit' }).status !== 0)
    process.exitCode = 1;
}
