import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { readProject } from 'agent-remit/node';
import { commit, folder, git, repository, write } from './folders.js';

const MANIFEST = 'kortix_version: 2\ndefault_agent: scout\nagents:\n  scout: {}\n';
const PROJECT = { 'kortix.yaml': MANIFEST, 'agents/scout.md': 'You scout.\n' };
const pathsIn = async (dir, options) => Object.keys(await readProject(dir, options));

test('it loads what the rules read, through imports, and only lists the rest', async (t) => {
  const needed = {
    'kortix.yaml': `${MANIFEST}imports: [teams/a.yaml]\n`,
    'teams/a.yaml': 'imports: [teams/b.yaml]\n',
    'teams/b.yaml': 'agents:\n  clerk: {}\n',
    'agents/clerk.md': 'You file.\n',
    'agents/scout.md': '',
  };
  const dir = repository(t, { ...needed, 'agents/unused.md': 'x', 'logo.png': Buffer.from([0x89, 0, 0xff]) });
  const expected = { ...needed, 'agents/unused.md': null, 'logo.png': null };
  assert.deepEqual(await readProject(dir), expected);
  assert.deepEqual(await readProject(dir, { ref: 'HEAD' }), expected);
});

test('it leaves out what git would', async (t) => {
  const dir = folder(t, {
    ...PROJECT,
    '.gitignore': '\ufeff*.log\r\n/build/\r\nCACHE\r\ndist/\r\n',
    'a.log': '',
    'build/x': '',
    cache: '',
    '...': '',
    'web/.gitignore': '!keep.log\n!dist/\n/local\n',
    'web/build/x': '',
    'web/dist/x': '',
    'web/keep.log': '',
    'web/other.log': '',
    'web/local': '',
    'web/src/local': '',
    'tools/.gitignore': '*\n!*/\n!*.ts\n',
    'tools/deep/a.ts': '',
    'tools/deep/a.js': '',
  });
  const listed = await pathsIn(dir);
  git(dir, 'init');
  const byGit = git(dir, 'ls-files', '--others', '--exclude-per-directory=.gitignore').split('\n');
  assert.deepEqual(listed, byGit.sort());
  assert.ok(listed.includes('web/keep.log') && !listed.includes('a.log'));
});

test('a tracked file counts though it is ignored, and a deleted one does not', async (t) => {
  const dir = repository(t, { ...PROJECT, 'gone.txt': '' });
  write(dir, { '.gitignore': 'agents/\n', 'agents/draft.md': '', 'node_modules/x/index.js': '' });
  rmSync(join(dir, 'gone.txt'));
  assert.deepEqual(await readProject(dir), { ...PROJECT, '.gitignore': null });
});

test('a repository inside the project is left out', async (t) => {
  const dir = repository(t, PROJECT);
  write(dir, { 'vendor/lib/index.js': '' });
  git(join(dir, 'vendor/lib'), 'init');
  assert.deepEqual(await readProject(dir), PROJECT);
});

test('a path that climbs out of the project is not read', async (t) => {
  const manifest = MANIFEST.replace('{}', '{ file: ../scout.md }');
  const dir = folder(t, { 'scout.md': 'Not in the project.', 'app/kortix.yaml': manifest });
  assert.deepEqual(await readProject(join(dir, 'app')), { 'kortix.yaml': manifest });
  await assert.rejects(readProject(join(dir, 'app'), { manifest: '../scout.md' }), { code: 'invalid-argument' });
});

test('it keeps a byte order mark, line endings and any file name', async (t) => {
  const files = { ...PROJECT, 'kortix.yaml': `\ufeff${MANIFEST.replaceAll('\n', '\r\n')}` };
  const odd = ['__proto__', 'né "quoted"\t.txt'];
  const dir = repository(t, { ...files, ...Object.fromEntries(odd.map((name) => [name, ''])) });
  const expected = { ...files, ...Object.fromEntries(odd.map((name) => [name, null])) };
  assert.deepEqual(await readProject(dir), expected);
  assert.deepEqual(await readProject(dir, { ref: 'main' }), expected);
});

for (const [encoding, bytes] of Object.entries({
  'UTF-16': Buffer.from('\ufeffYou scout.', 'utf16le'),
  'UTF-16 with no mark': Buffer.from('You scout.', 'utf16le'),
  'Windows-1252': Buffer.from('Caf\xe9 scout.', 'latin1'),
})) {
  test(`a file in ${encoding} is named`, async (t) => {
    const dir = folder(t, { ...PROJECT, 'agents/scout.md': bytes });
    await assert.rejects(readProject(dir), { code: 'not-utf8', message: /`agents\/scout.md` is not UTF-8/ });
  });
}

test('a needed file past the limit is named, and one that is not needed is only listed', async (t) => {
  const large = 'x'.repeat(2 ** 21 + 1);
  const dir = folder(t, { ...PROJECT, 'data.csv': large });
  assert.equal((await readProject(dir))['data.csv'], null);
  write(dir, { 'agents/scout.md': large });
  await assert.rejects(readProject(dir), { code: 'file-too-large', message: /agents\/scout.md.*2 MiB/ });
});

test('it reads a ref of a project in a subfolder', async (t) => {
  const dir = repository(t, { 'README.md': '' });
  commit(dir, { 'ops/bot/kortix.yaml': MANIFEST, 'ops/bot/agents/scout.md': PROJECT['agents/scout.md'] });
  write(dir, { 'ops/bot/agents/scout.md': 'Not committed.' });
  assert.deepEqual(await readProject(join(dir, 'ops/bot'), { ref: 'main' }), PROJECT);
  assert.deepEqual(await readProject(join(dir, 'ops/bot'), { ref: 'main~1' }), {});
});

test('a chosen manifest is read even if it is ignored', async (t) => {
  const dir = folder(t, { ...PROJECT, '.gitignore': 'draft.yaml', 'draft.yaml': MANIFEST });
  const files = await readProject(dir, { manifest: 'draft.yaml' });
  assert.deepEqual([files['draft.yaml'], files['kortix.yaml']], [MANIFEST, null]);
});

test('what cannot be read is an error with a code', async (t) => {
  const dir = repository(t, PROJECT);
  await assert.rejects(readProject(join(dir, 'nowhere')), { name: 'RemitError', code: 'read-failed' });
  await assert.rejects(readProject(dir, { ref: 'nowhere' }), { code: 'unknown-ref' });
  await assert.rejects(readProject(dir, { ref: '--all' }), { code: 'unknown-ref' });
  await assert.rejects(readProject(folder(t), { ref: 'main' }), { code: 'git-failed' });
  await assert.rejects(readProject(3), { code: 'invalid-argument' });
});

test('for a review it also loads code, and passes over what is not text', async (t) => {
  const manifest = `${MANIFEST}tools:\n  lookup: tools/lookup.ts\n`;
  const code = { 'tools/lookup.ts': "import './db.js';\n", 'tools/db.ts': 'export {};\n' };
  const dir = repository(t, { ...PROJECT, ...code, 'kortix.yaml': manifest, 'AGENTS.md': Buffer.from([0xff]) });
  assert.equal((await readProject(dir))['tools/lookup.ts'], null);
  for (const ref of [undefined, 'main']) {
    const expected = { ...PROJECT, ...code, 'kortix.yaml': manifest, 'AGENTS.md': null };
    assert.deepEqual(await readProject(dir, { ref, review: true }), expected);
  }
});
