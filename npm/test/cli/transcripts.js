// Runs the console blocks of a page.
import { spawnSync } from 'node:child_process';
import { FENCED } from '../core/docs.js';
import { write } from '../node/folders.js';
import { environment } from './remit.js';

const PRELUDE = `remit() { "$NODE" "$MAIN" "$@"; }
git() { command git -c user.name=Owner -c user.email=owner@example.com -c commit.gpgsign=false "$@"; }
exec 2>&1`;

/** Each command of a console block, followed by what it prints. */
function transcript(dir, MAIN, block) {
  const options = { cwd: dir, env: { ...environment, NODE: process.execPath, MAIN }, encoding: 'utf8' };
  const run = (line) => spawnSync('sh', ['-c', `${PRELUDE}\n${line.slice(2)}`], options).stdout;
  return block
    .match(/^\$ .+/gm)
    .map((line) => `${line}\n${run(line)}`)
    .join('');
}

/** The page as it reads when its titled blocks are files in `dir`, and `main` is the command. */
export function replay(page, dir, main) {
  return page.replace(FENCED, (block, language, title, text) => {
    if (title) write(dir, { [title]: text });
    return language === 'console' ? `\`\`\`console\n${transcript(dir, main, text)}\`\`\`` : block;
  });
}
