import assert from 'node:assert/strict';
import { execFile, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { Checkout } from '../../dist/cli/project/checkout.js';
import { editing, save } from '../../dist/cli/project/save.js';
import { FILES, MANIFEST } from '../core/example.js';
import { commit, folder, repository, write } from '../node/folders.js';
import { environment, MAIN, remit } from './remit.js';

/** Every file and empty folder on disk, but git's own. */
function onDisk(dir) {
  const paths = fs.readdirSync(dir, { recursive: true }).filter((path) => !/^\.git($|\/)/.test(path));
  return Object.fromEntries(
    paths.flatMap((path) => {
      const place = join(dir, path);
      if (fs.statSync(place).isFile()) return [[path, fs.readFileSync(place, 'utf8')]];
      return fs.readdirSync(place).length === 0 ? [[`${path}/`, '']] : [];
    }),
  );
}

const MOVED = {
  'kortix.yaml': `${MANIFEST}# Moved.\n`,
  'team/people/support.md': FILES['agents/support.md'],
  'team/people/billing.md': FILES['agents/billing.md'],
};
const saveIn = async (dir, files, options) => save(await Checkout.open({ dir }), files, options);

/** Saves `MOVED` in a process of its own, which runs `fault` in place of its nth rename. */
function saveWithFault(dir, nth, fault) {
  const dist = (name) => JSON.stringify(new URL(`../../dist/cli/project/${name}.js`, import.meta.url));
  const script = `
    import fs from 'node:fs';
    import { syncBuiltinESMExports } from 'node:module';
    import { Checkout } from ${dist('checkout')};
    import { save } from ${dist('save')};
    const { renameSync } = fs;
    let calls = 0;
    fs.renameSync = (...paths) => {
      if (++calls === ${nth}) ${fault};
      renameSync(...paths);
    };
    syncBuiltinESMExports();
    await save(await Checkout.open({}), ${JSON.stringify(MOVED)});`;
  return spawnSync(process.execPath, ['--input-type=module'], { cwd: dir, input: script, encoding: 'utf8' });
}

/** The journal's, then one for each file that is written, made or deleted. */
const RENAMES = [1, 2, 3, 4, 5, 6];
const KILL = "process.kill(process.pid, 'SIGKILL')";

test('it writes, makes and deletes files, with their folders', async (t) => {
  const dir = folder(t, FILES);
  await saveIn(dir, MOVED);
  assert.deepEqual(onDisk(dir), MOVED);
});

test('a failure at any step leaves every file as it was', (t) => {
  const dir = folder(t, FILES);
  for (const nth of RENAMES) {
    const { stderr } = saveWithFault(dir, nth, "throw new Error('the disk is full')");
    assert.match(stderr, /RemitError: Nothing was saved: the disk is full/);
    assert.deepEqual(onDisk(dir), FILES, `rename ${nth}`);
  }
});

test('a signal to stop waits until every file is saved', (t) => {
  const dir = folder(t, FILES);
  const { signal } = saveWithFault(dir, 3, "process.kill(process.pid, 'SIGTERM')");
  assert.deepEqual([signal, onDisk(dir)], ['SIGTERM', MOVED]);
});

test('a killed save leaves no file of its own in a repository, and the next one undoes it first', async (t) => {
  const dir = repository(t, FILES);
  const own = fs.readdirSync(join(dir, '.git'));
  for (const nth of RENAMES) {
    assert.equal(saveWithFault(dir, nth, KILL).signal, 'SIGKILL');
    const strays = Object.keys(onDisk(dir)).filter((path) => !(path in { ...FILES, ...MOVED }) && !path.endsWith('/'));
    assert.deepEqual(strays, []);
    const seen = await editing(
      () => Checkout.open({ dir }),
      async ({ project }) => project.files(),
    );
    assert.deepEqual([seen, onDisk(dir), fs.readdirSync(join(dir, '.git'))], [FILES, FILES, own], `rename ${nth}`);
  }
});

test('what was edited after a kill is never undone', (t) => {
  const dir = folder(t, FILES);
  saveWithFault(dir, 3, KILL);
  write(dir, { 'agents/billing.md': 'Mended by hand.\n' });
  assert.match(remit(dir, ['agents', 'default', 'billing']).stdout, /Saved\./);
  assert.deepEqual(onDisk(dir), {
    ...FILES,
    'kortix.yaml': MOVED['kortix.yaml'].replace('agent: support', 'agent: billing'),
    'agents/billing.md': 'Mended by hand.\n',
  });
});

test("a journal that was copied here is not obeyed, and another machine's old lock does not block", async (t) => {
  const [source, dir] = [folder(t, FILES), folder(t, FILES)];
  saveWithFault(source, 3, KILL);
  const claim = fs.readdirSync(source).find((name) => name.startsWith('.remit-save-'));
  const copy = join(dir, '.remit-save-elsewhere-1-a');
  fs.cpSync(join(source, claim), copy, { recursive: true });
  fs.utimesSync(copy, 0, 0);
  await saveIn(dir, MOVED);
  assert.deepEqual([onDisk(dir), onDisk(source)['kortix.yaml']], [MOVED, MOVED['kortix.yaml']]);
});

test('runs at once all keep their changes', async (t) => {
  const names = ['a', 'b', 'c', 'd', 'e'];
  const manifest = (grant) =>
    `kortix_version: 3\ndefault_agent: a\nagents:\n${names.map((name) => `  ${name}:\n    apps: ${grant}\n`).join('')}`;
  const dir = folder(t, { 'kortix.yaml': manifest('all') });
  const scope = (name) =>
    promisify(execFile)(process.execPath, [MAIN, 'agents', 'scope', name, '--apps', 'wiki'], {
      cwd: dir,
      env: environment,
    });
  for (const { stdout } of await Promise.all(names.map(scope))) assert.match(stdout, /Saved\./);
  assert.deepEqual(onDisk(dir), { 'kortix.yaml': manifest('[wiki]') });
});

test('it waits for a writer that is at work, and then refuses to undo its change', async (t) => {
  const dir = folder(t, FILES);
  const claim = join(dir, '.remit-save-elsewhere-1-a');
  fs.mkdirSync(claim);
  const saving = save(await Checkout.open({ dir }), MOVED);
  await new Promise((resolve) => setTimeout(resolve, 100));
  write(dir, { 'agents/billing.md': 'Changed meanwhile.\n' });
  fs.rmdirSync(claim);
  await assert.rejects(saving, { code: 'write-failed', message: /`agents\/billing.md` changed after it was read/ });
  assert.deepEqual(onDisk(dir), { ...FILES, 'agents/billing.md': 'Changed meanwhile.\n' });
});

test('root leaves files with their owner', { skip: process.getuid?.() !== 0 }, async (t) => {
  const dir = folder(t, FILES);
  fs.chownSync(dir, 1001, 1002);
  fs.chownSync(join(dir, 'kortix.yaml'), 1003, 1004);
  await saveIn(dir, MOVED);
  const owner = (path) => `${fs.statSync(join(dir, path)).uid}:${fs.statSync(join(dir, path)).gid}`;
  assert.deepEqual(['kortix.yaml', 'team', 'team/people/support.md'].map(owner), [
    '1003:1004',
    '1001:1002',
    '1001:1002',
  ]);
});

test('it writes through symbolic and hard links, and deletes only the link', async (t) => {
  const top = repository(t, { 'shared/kortix.yaml': MANIFEST, 'shared/billing.md': '', 'app/agents/support.md': '' });
  const dir = join(top, 'app');
  fs.symlinkSync('../shared/kortix.yaml', join(dir, 'kortix.yaml'));
  fs.symlinkSync('../../shared/billing.md', join(dir, 'agents/billing.md'));
  fs.linkSync(join(dir, 'agents/support.md'), join(top, 'twin.md'));
  await saveIn(dir, { 'kortix.yaml': '# New.\n', 'agents/support.md': 'New.\n' });
  assert.ok(fs.lstatSync(join(dir, 'kortix.yaml')).isSymbolicLink());
  assert.deepEqual(onDisk(top), {
    'shared/kortix.yaml': '# New.\n',
    'shared/billing.md': '',
    'app/kortix.yaml': '# New.\n',
    'app/agents/support.md': 'New.\n',
    'twin.md': 'New.\n',
  });
});

test('it refuses what would lose a text', async (t) => {
  const dir = repository(t, { 'kortix.yaml': MANIFEST, 'agents/support.md': '', 'notes.txt': 'Kept.' });
  fs.symlinkSync('support.md', join(dir, 'agents/billing.md'));
  const before = onDisk(dir);
  const { 'notes.txt': notes, ...read } = (await Checkout.open({ dir })).project.files();
  for (const [files, message] of [
    [read, /`notes.txt` was not read/],
    [{ ...read, 'notes.txt': notes, 'agents/support.md': 'A', 'agents/billing.md': 'B' }, /two names/],
    [{ ...read, 'notes.txt': notes, '.git/hooks/pre-commit': '' }, /outside the repository's files/],
  ]) {
    await assert.rejects(saveIn(dir, files), { code: 'write-failed', message });
  }
  assert.deepEqual(onDisk(dir), before);
});

test('it can refuse over uncommitted changes, to the files that it touches alone', async (t) => {
  const options = { requireCommitted: true };
  await assert.rejects(saveIn(folder(t, FILES), MOVED, options), { code: 'uncommitted-changes' });
  const dir = repository(t, FILES);
  write(dir, { 'agents/billing.md': 'Not committed.\n' });
  await assert.rejects(saveIn(dir, MOVED, options), {
    code: 'uncommitted-changes',
    message: /to `agents\/billing.md` are/,
  });
  commit(dir);
  write(dir, { 'notes.txt': '' });
  await saveIn(dir, { ...MOVED, 'notes.txt': null }, options);
  assert.deepEqual(onDisk(dir), { ...MOVED, 'notes.txt': '' });
});
