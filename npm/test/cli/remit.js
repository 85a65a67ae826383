import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

const { FORCE_COLOR, GITHUB_WORKSPACE, GITHUB_BASE_REF, ...environment } = process.env;

export { environment };

/** Runs the command in `dir`. `json` is its output, parsed. */
export function remit(dir, args, { input, env } = {}) {
  const options = { cwd: dir, input, env: { ...environment, ...env }, encoding: 'utf8' };
  const { status, stdout, stderr } = spawnSync(process.execPath, [MAIN, ...args], options);
  return {
    status,
    stdout,
    stderr,
    get json() {
      return JSON.parse(stdout);
    },
  };
}
