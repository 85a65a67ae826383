// Run with UPDATE_DOCS=1 to write the present output into the pages.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { FENCED, pageUrl } from '../core/docs.js';
import { folder, write } from '../node/folders.js';
import { environment, MAIN } from './remit.js';

const PRELUDE = `remit() { "$NODE" "$MAIN" "$@"; }
git() { command git -c user.name=Owner -c user.email=owner@example.com -c commit.gpgsign=false "$@"; }
exec 2>&1`;

/** Each command of a console block, followed by what it prints. */
function transcript(dir, block) {
  const options = { cwd: dir, env: { ...environment, NODE: process.execPath, MAIN }, encoding: 'utf8' };
  const run = (line) => spawnSync('sh', ['-c', `${PRELUDE}\n${line.slice(2)}`], options).stdout;
  return block
    .match(/^\$ .+/gm)
    .map((line) => `${line}\n${run(line)}`)
    .join('');
}

for (const name of ['previews.md', 'cli.md', 'migrating.md']) {
  test(`${name} shows what the command prints`, (t) => {
    const dir = folder(t);
    const page = readFileSync(pageUrl(name), 'utf8');
    const actual = page.replace(FENCED, (block, language, title, text) => {
      if (title) write(dir, { [title]: text });
      return language === 'console' ? `\`\`\`console\n${transcript(dir, text)}\`\`\`` : block;
    });
    if (process.env.UPDATE_DOCS) writeFileSync(pageUrl(name), actual);
    else assert.equal(actual, page);
  });
}
