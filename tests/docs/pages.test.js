// Runs the pages whose examples need nothing but a folder. With UPDATE_DOCS=1 it writes the present output into them.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { program } from '../../npm/dist/cli/program.js';
import { MAIN } from '../../npm/test/cli/remit.js';
import { replay } from '../../npm/test/cli/transcripts.js';
import { examples, pageUrl } from '../../npm/test/core/docs.js';
import { folder, repository } from '../../npm/test/node/folders.js';
import { commandReference } from '../../scripts/command-reference.js';

function holdTo(name, actual) {
  if (process.env.UPDATE_DOCS) writeFileSync(pageUrl(name), actual);
  else assert.equal(actual, readFileSync(pageUrl(name), 'utf8'), 'Run `npm run docs`.');
}

/** Runs a page's JavaScript as one program, in which `value; // => expected` is an assertion. */
function runExamples(name, dir) {
  const source = examples(name, 'js').join('\n');
  if (!source) return;
  assert.match(source, /; \/\/ => /);
  const checked = source.replace(/^(.+); \/\/ => (.+)$/gm, 'assert.deepEqual($1, $2);');
  const input = `import assert from 'node:assert/strict';\nprocess.chdir(${JSON.stringify(dir)});\n${checked}`;
  execFileSync(process.execPath, ['--input-type=module'], { input, cwd: pageUrl(''), stdio: 'pipe' });
}

// The gate's guide runs with its reference, in tests/gate.
const guides = readdirSync(pageUrl('guides')).flatMap((name) => (name === 'gate.md' ? [] : [`guides/${name}`]));
const references = ['authority', 'cli', 'installing', 'migrating', 'review', 'team-rules', 'tool-rules'];

for (const name of ['../README.md', ...guides, ...references.map((page) => `${page}.md`)]) {
  test(`${name} shows what its examples give`, (t) => {
    const dir = folder(t);
    holdTo(name, replay(readFileSync(pageUrl(name), 'utf8'), dir, MAIN));
    runExamples(name, dir);
  });
}

test('api.md shows what its examples give', (t) => {
  runExamples('api.md', repository(t, { 'kortix.yaml': 'default_agent: a\nagents: { a: {} }\n' }));
});

test('commands.md lists the commands and flags that there are', () => holdTo('commands.md', commandReference(program)));
