import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { applyEdits, openProject } from 'agent-remit';
import { openHostStore, readProject } from 'agent-remit/node';
import { contentsOf } from '../../dist/core/content-ids.js';
import { commit, folder, git, link, repository, write } from './folders.js';

const MANIFEST = 'kortix_version: 2\ndefault_agent: scout\nagents:\n  scout: {}\n';
const PROJECT = { 'kortix.yaml': MANIFEST, 'agents/scout.md': 'You scout.\n' };

const idsIn = (files) => Object.fromEntries(Array.from(contentsOf(files), ([path, { id }]) => [path, id]));

/** The working tree's files, which must read the same once they are committed, and from that commit. */
async function readEveryWay(dir) {
  const files = await readProject(dir);
  commit(dir);
  for (const other of [await readProject(dir), await readProject(dir, { ref: 'HEAD' })]) {
    assert.deepEqual([other, idsIn(other)], [files, idsIn(files)]);
  }
  return files;
}

/** The paths whose ids differ after `change`. */
async function changedBy(dir, change) {
  const before = idsIn(await readEveryWay(dir));
  change();
  const after = idsIn(await readEveryWay(dir));
  return Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path]);
}

test('a link stands for its file or folder, through other links and outside the project', async (t) => {
  const top = repository(t, { 'app/kortix.yaml': MANIFEST, 'shared/v1/prompt.md': 'Linked.', 'shared/v1/a/b.txt': '' });
  link(top, { 'app/agents': '../shared/now/', 'shared/now': 'v1', 'shared/v1/scout.md': './a/../prompt.md' });
  commit(top);
  assert.deepEqual(await readEveryWay(join(top, 'app')), {
    'agents/a/b.txt': null,
    'agents/prompt.md': null,
    'agents/scout.md': 'Linked.',
    'kortix.yaml': MANIFEST,
  });
});

test("a link's id changes with its target's text and place", async (t) => {
  const dir = repository(t, { ...PROJECT, 'v1/main.js': 'a', 'v2/main.js': 'b' });
  link(dir, { 'main.js': 'v1/main.js' });
  assert.deepEqual(await changedBy(dir, () => write(dir, { 'v1/main.js': 'b' })), ['main.js', 'v1/main.js']);
  assert.deepEqual(await changedBy(dir, () => link(dir, { 'main.js': 'v2/main.js' })), ['main.js']);
});

test('a link that leaves the repository, dangles or loops is a file that is not loaded', async (t) => {
  const outside = join(folder(t, { 'scout.md': 'Not in the project.' }), 'scout.md');
  const dir = repository(t, { 'kortix.yaml': MANIFEST, '.gitignore': 'private.md' });
  write(dir, { 'private.md': 'Never committed.' });
  const ids = new Set();
  const targets = [
    outside,
    `../../${outside.split('/').slice(-2).join('/')}`,
    'gone.md',
    '../private.md',
    'scout.md',
    '..',
  ];
  for (const target of [...targets, '../kortix.yaml/', '/workspace/kortix.yaml']) {
    link(dir, { 'agents/scout.md': target });
    const files = await readEveryWay(dir);
    assert.deepEqual(files, { '.gitignore': null, 'agents/scout.md': null, 'kortix.yaml': MANIFEST }, target);
    ids.add(idsIn(files)['agents/scout.md']);
  }
  assert.deepEqual([ids.size, ids.has(undefined)], [targets.length + 2, false]);
});

test('such a link still changes with what a session would find there', async (t) => {
  const dir = repository(t, { ...PROJECT, 'lib/a.js': '', 'b/c.js': '' });
  link(dir, { sandboxed: '/workspace/lib/a.js', 'lib/again': '.', 'b/out': '../hop', hop: '/opt/one' });
  assert.deepEqual(await changedBy(dir, () => write(dir, { 'lib/a.js': 'x' })), ['lib/a.js', 'lib/again', 'sandboxed']);
  assert.deepEqual(await changedBy(dir, () => link(dir, { hop: '/opt/two' })), ['b/out', 'hop']);
});

test('folders that link to each other end, and links that multiply are refused', async (t) => {
  const dir = repository(t, { 'a/1': '', 'b/2': '' });
  link(dir, { 'a/b': '../b', 'b/a': '../a' });
  assert.deepEqual(Object.keys(await readEveryWay(dir)), ['a/1', 'a/b/2', 'a/b/a', 'b/2', 'b/a/1', 'b/a/b']);
  for (let level = 0; level < 30; level += 1)
    link(dir, { [`${level}/x`]: `../${level + 1}`, [`${level}/y`]: `../${level + 1}` });
  await assert.rejects(readProject(dir), { code: 'read-failed', message: /more than 200,000 files/ });
});

test("ids are git's, for files that are tracked, changed, new or in no repository", async (t) => {
  const [old, fresh] = [
    { 'same.bin': 'a', 'edited.bin': 'b' },
    { 'edited.bin': 'c', '"new"\\\n.bin': 'd'.repeat(2 ** 21) },
  ];
  const dir = repository(t, { ...PROJECT, ...old });
  write(dir, fresh);
  const ids = idsIn(await readEveryWay(dir));
  for (const [path, id] of Object.entries(ids)) assert.equal(id, git(dir, 'rev-parse', `HEAD:${path}`));
  assert.deepEqual(idsIn(await readProject(folder(t, { ...PROJECT, ...old, ...fresh }))), ids);
});

for (const [where, make] of Object.entries({ 'a repository': repository, 'a plain folder': folder })) {
  test(`a database that is open in ${where} keeps its lock`, async (t) => {
    const path = join(make(t, { ...PROJECT, '.opencode/tools/run.ts': 'export default {};\n' }), 'host.db');
    const store = openHostStore(path);
    t.after(() => store.close());
    assert.ok(idsIn(await readProject(dirname(path), { review: true }))['host.db']);
    const rival = `(await import('agent-remit/node')).openHostStore(process.argv[1])`;
    const { stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', rival, path], { encoding: 'utf8' });
    assert.match(stderr, /store-in-use/);
  });
}

test('line endings that git converts do not change an id, and hiding a change from git does', async (t) => {
  const dir = repository(t, { ...PROJECT, '.gitattributes': '*.js text', 'a.js': 'a\n', 'b.js': 'b\n', 'c.js': 'c\n' });
  git(dir, 'update-index', '--assume-unchanged', 'b.js');
  git(dir, 'update-index', '--skip-worktree', 'c.js');
  write(dir, { 'a.js': 'a\r\n', 'b.js': 'B\n', 'c.js': 'C\n' });
  utimesSync(join(dir, '.gitattributes'), 0, 0);
  const [base, head] = [idsIn(await readProject(dir, { ref: 'main' })), idsIn(await readProject(dir))];
  assert.deepEqual(
    Object.keys(base).filter((path) => base[path] !== head[path]),
    ['b.js', 'c.js'],
  );
});

test('a sparse checkout has the files that are not on disk', async (t) => {
  const dir = repository(t, { ...PROJECT, 'lib/a.js': '' });
  git(dir, 'sparse-checkout', 'set', 'elsewhere');
  assert.deepEqual(await readEveryWay(dir), { ...PROJECT, 'lib/a.js': null });
});

test('a submodule is a file whose id is its commit', async (t) => {
  const dir = repository(t, PROJECT);
  git(dir, '-c', 'protocol.file.allow=always', 'submodule', 'add', repository(t, { 'a.js': '' }), 'vendor');
  link(dir, { 'a.js': 'vendor/a.js' });
  const inner = join(dir, 'vendor');
  assert.deepEqual(await changedBy(dir, () => commit(inner, { 'a.js': 'x' })), ['a.js', 'vendor']);
  assert.equal(idsIn(await readProject(dir)).vendor, git(inner, 'rev-parse', 'HEAD'));
  write(inner, { 'a.js': 'Not committed.' });
  assert.notEqual(idsIn(await readProject(dir)).vendor, git(inner, 'rev-parse', 'HEAD'));
});

test('names that differ only in bytes that are not UTF-8 hide no change', {
  skip: process.platform !== 'linux',
}, async (t) => {
  const dir = repository(t, PROJECT);
  const named = (byte) => Buffer.concat([Buffer.from(`${dir}/a`), Buffer.from([byte])]);
  for (const byte of [0xfe, 0xff]) writeFileSync(named(byte), '');
  commit(dir);
  writeFileSync(named(0xfe), 'x');
  const idAt = async (ref) => idsIn(await readProject(dir, { ref }))['a\ufffd'];
  const before = await idAt('HEAD');
  assert.notEqual(await idAt(undefined), before);
  commit(dir);
  assert.notEqual(await idAt('HEAD'), before);
});

test('only a folder named exactly node_modules is passed over', async (t) => {
  const files = await readProject(folder(t, { 'my_node_modules/a.js': '', 'node_modules/a.js': '' }));
  assert.deepEqual(Object.keys(files), ['my_node_modules/a.js']);
});

test('a folder or a file that may not be read disturbs nothing', { skip: !process.getuid }, (t) => {
  const dir = folder(t, { ...PROJECT, 'secret.key': '' });
  mkdirSync(join(dir, 'database'), 0);
  chmodSync(join(dir, 'secret.key'), 0);
  chmodSync(dir, 0o755);
  // Root may read anything, so it steps down once the package is loaded.
  const script = `
    import { readProject } from 'agent-remit/node';
    if (process.getuid() === 0) process.setuid(65534);
    console.log(JSON.stringify(await readProject(${JSON.stringify(dir)})));`;
  const { stdout, stderr } = spawnSync(process.execPath, ['--input-type=module'], { input: script, encoding: 'utf8' });
  rmSync(join(dir, 'secret.key'));
  chmodSync(join(dir, 'database'), 0o700);
  assert.deepEqual([stderr, JSON.parse(stdout)], ['', { ...PROJECT, 'secret.key': null }]);
});

test('an id lasts through a project and its edits, for as long as its text does', async (t) => {
  const files = await readProject(folder(t, { ...PROJECT, 'a.js': 'a', 'b.js': 'b' }));
  const identified = (other) => Object.keys(other).filter((path) => idsIn(other)[path]);
  const project = openProject(applyEdits(files, [{ file: 'kortix.yaml', start: 0, end: 0, text: '# New.\n' }]));
  project.set('agents/scout.md', PROJECT['agents/scout.md']);
  project.set('b.js', null);
  project.set('c.js', null, { id: 'c' });
  assert.deepEqual(identified(project.files()), ['a.js', 'agents/scout.md', 'c.js']);
  files['a.js'] = 'Changed.';
  assert.deepEqual(identified(files), ['agents/scout.md', 'b.js', 'kortix.yaml']);
  assert.throws(() => project.set('c.js', null, { id: 3 }), { code: 'invalid-argument' });
});
