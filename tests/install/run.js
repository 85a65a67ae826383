// Usage: npm run test:install [-- NAME ...]
// Packs the present build, and runs each `NAME.install.js` of this folder against the tarball. They need the registry.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fail, root } from '../../scripts/shell.js';

const SUFFIX = '.install.js';
const here = join(root, 'tests/install');
const all = readdirSync(here).flatMap((file) => (file.endsWith(SUFFIX) ? [file.slice(0, -SUFFIX.length)] : []));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : all;
const unknown = chosen.find((name) => !all.includes(name));
if (unknown) fail(`there is no install test called ${unknown}; there are: ${all.join(', ')}`);
if (!existsSync(join(root, 'npm/dist'))) fail('there is nothing to pack; run `npm run build` first');

const scratch = mkdtempSync(join(tmpdir(), 'remit-install-'));
try {
  const pack = ['pack', '--ignore-scripts', '--json', '--pack-destination', scratch];
  const [{ filename }] = JSON.parse(execFileSync('npm', pack, { cwd: root, encoding: 'utf8' }));
  const env = { ...process.env, REMIT_TARBALL: join(scratch, filename) };
  const files = chosen.map((name) => join(here, name + SUFFIX));
  const flags = ['--test', '--test-reporter=spec', '--test-concurrency=1'];
  process.exitCode = spawnSync(process.execPath, [...flags, ...files], { env, stdio: 'inherit' }).status ?? 1;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
