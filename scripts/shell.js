import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));
const [STDOUT, STDERR] = [1, 2];

/** Progress goes to standard error, because `npm pack --json` reads standard output. @param {string} text */
export function say(text) {
  console.error(`remit: ${text}`);
}

/** @param {string} text @returns {never} */
export function fail(text) {
  say(text);
  process.exit(1);
}

/** Runs a command in the project's root, and exits if it fails. @param {string} command @param {string[]} args */
export function run(command, ...args) {
  runInto(STDOUT, command, args);
}

/** @param {number} output @param {string} command @param {string[]} args */
function runInto(output, command, args) {
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: ['inherit', output, 'inherit'] });
  if (error) fail(`could not run ${command}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/** A command's output, or nothing if it is missing or fails. @param {string} command @param {string[]} args */
export function ask(command, ...args) {
  const { status, stdout } = spawnSync(command, args, { cwd: root, encoding: 'utf8' });
  return status === 0 ? stdout.trim() : undefined;
}

/** Runs a script of an installed package. @param {string} script @param {string[]} args */
export function runInstalled(script, ...args) {
  run(process.execPath, `node_modules/${script}`, ...args);
}

/** Runs the npm that started this script. What it prints is progress. @param {string[]} args */
export function runNpm(...args) {
  const npm = process.env.npm_execpath ?? fail('run this through npm, as in `npm test`');
  runInto(STDERR, process.execPath, [npm, ...args]);
}
