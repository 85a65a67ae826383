import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { root } from '../../scripts/shell.js';
import { launchChromium } from '../support/chromium.js';

export const tarball = process.env.REMIT_TARBALL ?? assert.fail('Run this with `npm run test:install`.');
/** What `ask` of `projects/ask.js` gives. */
export const ANSWER = 'unknown-permission deny';

const { packages } = JSON.parse(readFileSync(join(root, 'package-lock.json'), 'utf8'));
// npm passes its settings for this repository down to scripts, and the test runner marks its children.
const inherited = Object.entries(process.env).filter(
  ([name]) => !/^(npm_config_local_prefix|NODE_TEST_CONTEXT)$/.test(name),
);
// No tool may report to its makers, or ask them for a newer release.
const QUIET = {
  NEXT_TELEMETRY_DISABLED: '1',
  WRANGLER_SEND_METRICS: 'false',
  WRANGLER_SEND_ERROR_REPORTS: 'false',
  WRANGLER_HIDE_BANNER: 'true',
  WRANGLER_LOG_PATH: dirname(tarball),
  DENO_NO_UPDATE_CHECK: '1',
  DO_NOT_TRACK: '1',
};
export const env = { ...Object.fromEntries(inherited), ...QUIET };

/** These packages, at the versions that this repository locks. */
export const locked = (...names) => names.map((name) => `${name}@${packages[`node_modules/${name}`].version}`);

/** The output of a command that must succeed. */
export function run(folder, command, ...args) {
  const { status, error, stdout, stderr } = spawnSync(command, args, { cwd: folder, env, encoding: 'utf8' });
  assert.ifError(error);
  assert.equal(status, 0, `${command} ${args.join(' ')}\n${stdout}${stderr}`);
  return stdout.trim();
}

export const bin = (folder, name) => join(folder, 'node_modules/.bin', name);
export const emptyFolder = () => mkdtempSync(join(dirname(tarball), 'project-'));

export function install(folder, ...specifiers) {
  run(folder, 'npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', '--save-exact', ...specifiers);
}

/** A new project outside the repository, with the files of `projects/<name>` and these packages. */
export function createProject(name, ...specifiers) {
  const folder = emptyFolder();
  cpSync(new URL(`projects/${name}`, import.meta.url), folder, { recursive: true });
  cpSync(new URL('projects/ask.js', import.meta.url), join(folder, 'ask.js'));
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
  install(folder, ...specifiers);
  return folder;
}

/** Starts a server for the length of the test `t`, and gives the loopback address that it prints. */
export function serve(t, folder, name, ...args) {
  const server = spawn(bin(folder, name), args, { cwd: folder, env, stdio: ['ignore', 'pipe', 'inherit'] });
  const exited = once(server, 'exit');
  t.after(() => server.kill() && exited);
  return new Promise((resolve, reject) => {
    let output = '';
    server.stdout.on('data', (chunk) => {
      output += chunk;
      const address = /http:\/\/127\.0\.0\.1:\d+(?=\D)/.exec(stripVTControlCharacters(output));
      if (address) resolve(address[0]);
    });
    exited.then(() => reject(new Error(`${name} ended:\n${output}`)), reject);
  });
}

/** The text of a page's `<output>` elements with these ids, once each has some. An uncaught error fails it. */
export async function outputs(url, ids) {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(180_000);
    const failure = new Promise((_, reject) => page.on('pageerror', reject));
    const read = async (id) => [id, await page.locator(`output#${id}:not(:empty)`).textContent()];
    return Object.fromEntries(await Promise.race([failure, page.goto(url).then(() => Promise.all(ids.map(read)))]));
  } finally {
    await browser.close();
  }
}

/** Validates a manifest through `import`, `require` and the command, in a project made from `projects/node`. */
export function checkInNode(folder) {
  assert.equal(run(folder, 'node', 'import.js'), ANSWER);
  assert.equal(run(folder, 'node', 'require.cjs'), 'true false');
  assert.equal(JSON.parse(run(folder, bin(folder, 'remit'), 'validate', '--json')).valid, true);
}
