import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { commit, folder, repository, write } from '../node/folders.js';
import { remit } from './remit.js';

const FILES = {
  'kortix.toml': 'kortix_version = 1\n\n[[agents]]\nname = "clerk"\n',
  'agents/clerk.md': '---\npermission:\n  bash: ask\n---\nFile things.\n',
};
const read = (dir, path) => readFileSync(join(dir, path), 'utf8');

test('migrate shows the diff and the proof, and writes only with --write', (t) => {
  const dir = repository(t, FILES);
  const shown = remit(dir, ['migrate']);
  assert.match(shown.stdout, /kortix\.toml is deleted.*clerk: It gains all connectors.*Nothing is saved yet/s);
  assert.deepEqual([shown.status, read(dir, 'kortix.toml')], [0, FILES['kortix.toml']]);

  const { changed, written, equal } = remit(dir, ['migrate', '--write', '--json']).json;
  assert.deepEqual([written, equal, changed['kortix.toml']], [true, false, null]);
  assert.equal(read(dir, 'kortix.yaml'), changed['kortix.yaml']);
  assert.deepEqual([read(dir, 'agents/clerk.md'), existsSync(join(dir, 'kortix.toml'))], ['File things.\n', false]);
  assert.equal(remit(dir, ['migrate', '--write']).stdout, 'The project is in the current format already.\n');
});

test('migrate writes nothing over what git could not bring back, unless told', (t) => {
  const dir = repository(t, FILES);
  write(dir, { 'agents/clerk.md': `${FILES['agents/clerk.md']}And more.\n`, 'notes.txt': 'Unrelated.\n' });
  const refused = remit(dir, ['migrate', '--write']);
  assert.deepEqual([refused.status, existsSync(join(dir, 'kortix.yaml'))], [2, false]);
  assert.match(refused.stderr, /`agents\/clerk\.md` are not committed.*--allow-dirty/s);
  assert.equal(remit(dir, ['migrate', '--write', '--allow-dirty']).status, 0);
  assert.equal(read(dir, 'agents/clerk.md'), 'File things.\nAnd more.\n');
});

test('a review of the migration finds what the migration listed', (t) => {
  const dir = repository(t, { 'kortix.yaml': 'kortix_version: 3\ndefault_agent: a\nagents:\n  a: {}\n' });
  assert.match(remit(dir, ['migrate', '--write']).stdout, /Proved: on pi/);
  commit(dir);
  assert.equal(remit(dir, ['review', 'HEAD~', '--json']).json.wider, false);
});

test('migrate refuses a project whose meaning is unclear, and names each cause', (t) => {
  const dir = folder(t);
  write(dir, { ...FILES, 'agents/clerk.md': '---\npermission:\n  *: deny\n---\n' });
  const { status, stderr } = remit(dir, ['migrate', '--write', '--allow-dirty']);
  assert.equal(status, 2);
  assert.match(stderr, /agents\/clerk\.md:3/);
});
