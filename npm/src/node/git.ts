import { execFile } from 'node:child_process';
import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { RemitError } from '../error.js';

/** Runs git in `dir`, and resolves with what it prints. */
export function git(dir: string, args: string[], input = ''): Promise<Buffer> {
  // A checkout's own settings could otherwise name a program to run.
  const command = ['-C', dir, '--no-optional-locks', '-c', 'core.fsmonitor=false', ...args];
  // In a git hook these are set, and would make `dir` pass for the top of the repository.
  const { GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, ...env } = process.env;
  return new Promise((resolve, reject) => {
    const child = execFile(
      'git',
      command,
      { env, encoding: 'buffer', maxBuffer: Infinity },
      (cause, stdout, stderr) => {
        if (!cause) return resolve(stdout);
        const problem = cause.code === 'ENOENT' ? 'it is not installed' : stderr.toString().trim();
        reject(new RemitError('git-failed', `git ${args[0]} failed: ${problem}`, { cause }));
      },
    );
    // A git that fails stops reading, and its exit says why.
    child.stdin?.on('error', () => {}).end(input);
  });
}

/** The records that a git command prints with `-z`. */
export async function gitRecords(dir: string, args: string[], input?: string): Promise<string[]> {
  return (await git(dir, args, input)).toString().split('\0').slice(0, -1);
}

/** The one line that a git command prints, or nothing if it fails. */
export function gitLine(dir: string, args: string[]): Promise<string | undefined> {
  return git(dir, args).then(
    (output) => output.toString().trim(),
    () => undefined,
  );
}

/** The top of the repository that holds `dir`, and the way from there to `dir`: empty, or ending in a slash. */
export async function placeInRepository(dir: string): Promise<{ top: string; prefix: string }> {
  const prefix = (await git(dir, ['rev-parse', '--show-prefix'])).toString().slice(0, -1);
  return { top: join(await realpath(dir), prefix.replace(/[^/]+/g, '..')), prefix };
}
