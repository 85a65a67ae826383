import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** Runs the command in `dir`. `json` is its output, parsed. */
export function remit(dir, args, { input, env } = {}) {
  const { FORCE_COLOR, GITHUB_WORKSPACE, GITHUB_BASE_REF, ...inherited } = process.env;
  const options = { cwd: dir, input, env: { ...inherited, ...env }, encoding: 'utf8' };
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
