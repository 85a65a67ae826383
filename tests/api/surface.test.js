// Programs are written against everything in surface.txt, so a line there may gain and may not lose.
// After an addition, run this with UPDATE_SURFACE=1.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { collect, exportsOf } from './declarations.js';

const root = new URL('../../', import.meta.url);
const pinned = new URL('surface.txt', import.meta.url);
const { bin, exports } = JSON.parse(readFileSync(new URL('package.json', root), 'utf8'));

async function entries() {
  const [lines, declarations] = [[], new Set()];
  for (const [path, { types }] of Object.entries(exports).filter(([, target]) => target.types)) {
    const [entry, url] = [`agent-remit${path.slice(1)}`, new URL(types, root)];
    const values = Object.keys(await import(entry));
    const names = exportsOf(url);
    lines.push(`${entry}: ${values.join(', ')}`);
    lines.push(`${entry}, types: ${names.filter((name) => !values.includes(name)).join(', ')}`);
    for (const name of names) collect(url, name, declarations);
  }
  return [...lines, '', ...[...declarations].sort()];
}

function commands(...words) {
  const main = fileURLToPath(new URL(bin.remit, root));
  const help = execFileSync(process.execPath, [main, ...words, '--help'], { encoding: 'utf8' });
  const flags = help.match(/(?<=^ {2}(?:-\w, )?)--[\w-]+(?: [<[]\S+)?/gm).filter((flag) => flag !== '--help');
  const below =
    help
      .split('\nCommands:\n')[1]
      ?.split('\n\n')[0]
      .match(/(?<=^ {2})[\w-]+/gm) ?? [];
  const usage = [help.match(/^Usage: (.+)/)[1], ...flags].join(' ');
  return [usage, ...below.filter((name) => name !== 'help').flatMap((name) => commands(...words, name))];
}

test('the exports, their types and the commands are those that are pinned', async () => {
  const surface = `${[...commands(), '', ...(await entries())].join('\n')}\n`;
  if (process.env.UPDATE_SURFACE) writeFileSync(pinned, surface);
  assert.deepEqual(surface.split('\n'), readFileSync(pinned, 'utf8').split('\n'));
});
