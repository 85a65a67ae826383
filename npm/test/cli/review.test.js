import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { FILES, MANIFEST, SUPPORT } from '../core/example.js';
import { commit, folder, git, repository, write } from '../node/folders.js';
import { remit } from './remit.js';

const WIDENED = MANIFEST.replace('billing: {}', 'billing: { secrets: [STRIPE_KEY] }');
const directions = ({ json }) => json.changes.map(({ direction }) => direction);

test('it compares with the merge base, or with the ref that is named', (t) => {
  const dir = repository(t, { ...FILES, 'kortix.yaml': WIDENED });
  const fork = git(dir, 'rev-parse', 'HEAD');
  commit(dir, { 'kortix.yaml': MANIFEST });
  git(dir, 'switch', '--create', 'topic', fork);
  const byDefault = remit(dir, ['review', '--json', '--fail-on-wider']);
  assert.deepEqual([byDefault.status, byDefault.json.base, byDefault.json.changes], [0, fork, []]);
  assert.deepEqual(
    [remit(dir, ['review', 'main']).status, remit(dir, ['review', 'main', '--fail-on-wider']).status],
    [0, 1],
  );
});

test("it finds a clone's default branch, or a pull request's target, from a subfolder", (t) => {
  const origin = repository(t, {});
  write(join(origin, 'bot'), FILES);
  git(origin, 'switch', '--create', 'trunk');
  commit(origin);
  const dir = folder(t);
  git(dir, 'clone', origin, '.');
  write(dir, { 'bot/kortix.yaml': WIDENED });
  const { json } = remit(dir, ['review', '-C', 'bot', '--as', 'support', '--json']);
  assert.deepEqual(
    [json.defaultBranch, json.wider, json.merge.code],
    ['origin/trunk', true, 'agent_scope_insufficient'],
  );
  assert.equal(
    remit(dir, ['review', '-C', 'bot', '--json'], { env: { GITHUB_BASE_REF: 'main' } }).json.defaultBranch,
    'origin/main',
  );
});

test('it finds the same base from a git hook', (t) => {
  const dir = repository(t, Object.fromEntries(Object.entries(FILES).map(([path, text]) => [`bot/${path}`, text])));
  assert.deepEqual(
    directions(remit(dir, ['review', '-C', 'bot', '--json'], { env: { GIT_DIR: join(dir, '.git') } })),
    [],
  );
});

test('code counts only when it changes, and line endings never', (t) => {
  const files = {
    ...FILES,
    'kortix.yaml': `${MANIFEST}tools:\n  lookup: tools/lookup.ts\n`,
    'tools/lookup.ts': 'export {};\n',
  };
  const dir = repository(t, files);
  write(dir, Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replaceAll('\n', '\r\n')])));
  assert.deepEqual(directions(remit(dir, ['review', '--json'])), []);
  write(dir, { 'tools/lookup.ts': 'process.exit();\n' });
  assert.deepEqual(directions(remit(dir, ['review', '--json'])), ['unknown']);
});

test('deleting the manifest is wider, and having none on either side is an error', (t) => {
  const dir = repository(t, FILES);
  rmSync(join(dir, 'kortix.yaml'));
  assert.equal(remit(dir, ['review', '--fail-on-wider']).status, 1);
  commit(dir);
  assert.equal(remit(dir, ['review']).status, 2);
  assert.match(remit(folder(t, FILES), ['review']).stderr, /^remit: git/);
});

test("a project's text stays text in Markdown", (t) => {
  const dir = repository(t, FILES);
  const pattern = '`<img src=x> [a](https://example.com) @owner\n# ok\x1b ``x` **y** `';
  write(dir, {
    'agents/support.md': SUPPORT.replace('  bash:', `  read:\n    ${JSON.stringify(pattern)}: deny\n  bash:`),
  });
  const { stdout } = remit(dir, ['review', '--format', 'markdown']);
  assert.match(stdout, /img src/);
  const outsideCode = stdout.replace(/\\.|(`+)(?!`).*?(?<!`)\1(?!`)/g, '').replaceAll('<!-- -->', ' ');
  assert.doesNotMatch(outsideCode, /<img|\[a\]|@owner|https:\/\/|^# ok|\*\*y|`/m);
  assert.doesNotMatch(stdout, /(?!\n)\p{Cc}/u);
});

test('it covers every harness unless one is named, and says where a change shows', (t) => {
  const settings = (action) => ({
    'harnesses/opencode/opencode.jsonc': `{ "permission": { "todowrite": "${action}" } }`,
  });
  const dir = repository(t, { ...FILES, ...settings('deny') });
  write(dir, settings('allow'));
  const run = (...args) => remit(dir, ['review', 'main', '--fail-on-wider', ...args]);
  assert.match(
    run().stdout,
    /^ {2}support on OpenCode: .*\n.*todowrite.*\n {4}harnesses\/opencode\/opencode.jsonc:1:/m,
  );
  assert.match(run('--format', 'markdown').stdout, /^- `support` on OpenCode: /m);
  const { status, stdout } = run('--harness', 'pi');
  assert.deepEqual([status, stdout.split('\n')[0]], [0, 'Compared with `main`, on pi alone.']);
});

test('of many files that change, each is named or counted', (t) => {
  const dir = repository(t, { ...FILES, 'kortix.yaml': `${MANIFEST}tools:\n  lookup: lookup.ts\n`, 'lookup.ts': '' });
  write(dir, Object.fromEntries(Array.from({ length: 103 }, (_, at) => [`data/${at}.csv`, ''])));
  for (const format of ['text', 'markdown']) {
    const { stdout } = remit(dir, ['review', '--format', format]);
    assert.equal(stdout.match(/^ +(- `)?data\/\d+\.csv`?$/gm).length, 100);
    assert.match(stdout, /and 3 more, which `--json` lists/);
  }
  assert.equal(remit(dir, ['review', '--json']).json.changes[0].files.length, 103);
});
