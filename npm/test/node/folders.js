// Projects on disk, in folders that are removed when the test ends.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

export function write(dir, files) {
  for (const [path, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), contents);
  }
}

/** Makes each symbolic link, in place of whatever was there. */
export function link(dir, links) {
  for (const [path, target] of Object.entries(links)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    rmSync(join(dir, path), { recursive: true, force: true });
    symlinkSync(target, join(dir, path));
  }
}

export function folder(t, files = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'remit-')));
  t.after(() => rmSync(dir, { recursive: true, force: true }));
  write(dir, files);
  return dir;
}

export function git(dir, ...args) {
  const settings = [
    'user.name=Owner',
    'user.email=owner@example.com',
    'commit.gpgsign=false',
    'core.autocrlf=false',
    'gc.auto=0',
  ];
  const command = [...settings.flatMap((setting) => ['-c', setting]), ...args];
  return execFileSync('git', command, { cwd: dir, encoding: 'utf8', stdio: 'pipe' }).trim();
}

export function commit(dir, files = {}) {
  write(dir, files);
  git(dir, 'add', '--all');
  git(dir, 'commit', '--allow-empty', '--message', 'Change the project');
}

/** A repository whose branch `main` holds `files`. */
export function repository(t, files) {
  const dir = folder(t);
  git(dir, 'init', '--initial-branch=main');
  commit(dir, files);
  return dir;
}
