import assert from 'node:assert/strict';
import { mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { FILES, MANIFEST, SUPPORT } from '../../npm/test/core/example.js';
import { folder, write } from '../../npm/test/node/folders.js';
import { startEditor } from './editor.js';

const CODE = 'unknown-permission';
const TYPO = MANIFEST.replace('session.start', 'sesion.start');
const IMPORTED = 'agents:\n  scout: { kortix_permissions: [nothing] }\n';
const under = (parent, files) =>
  Object.fromEntries(Object.entries(files).map(([file, text]) => [`${parent}/${file}`, text]));

test('it follows a file that is changed, replaced, deleted and made again, with no word from the editor', async (t) => {
  const dir = folder(t, { ...FILES, 'kortix.yaml': TYPO });
  const editor = await startEditor(t, dir);
  await editor.finds('kortix.yaml', CODE);
  write(dir, { 'kortix.yaml': MANIFEST });
  await editor.clears('kortix.yaml', CODE);
  write(dir, { next: TYPO });
  renameSync(join(dir, 'next'), join(dir, 'kortix.yaml'));
  await editor.finds('kortix.yaml', CODE);
  rmSync(join(dir, 'kortix.yaml'));
  await editor.until(() => [...editor.diagnostics.values()].flat().length === 0);
  write(dir, { 'kortix.yml': TYPO });
  await editor.finds('kortix.yml', CODE);
});

test('it sees files in folders that were empty, or were made again', async (t) => {
  const dir = folder(t, { ...FILES, 'kortix.yaml': `${TYPO}imports: [teams/a/scout.yaml]\n` });
  mkdirSync(join(dir, 'teams/a'), { recursive: true });
  const editor = await startEditor(t, dir);
  await editor.until(() => editor.diagnostics.has('kortix.yaml'));
  write(dir, { 'teams/a/scout.yaml': IMPORTED });
  await editor.finds('teams/a/scout.yaml', CODE);
  rmSync(join(dir, 'teams'), { recursive: true });
  write(dir, { 'teams/a/scout.yaml': 'agents: { scout: {} }\n' });
  await editor.clears('teams/a/scout.yaml', CODE);
  write(dir, { 'teams/a/scout.yaml': IMPORTED });
  await editor.finds('teams/a/scout.yaml', CODE);
});

test('it follows the target of a symbolic link', async (t) => {
  const dir = folder(t, { ...FILES, 'kortix.yaml': `${MANIFEST}imports: [scout.yaml]\n`, 'shared/a.yaml': IMPORTED });
  symlinkSync('shared/a.yaml', join(dir, 'scout.yaml'));
  const editor = await startEditor(t, dir);
  await editor.finds('scout.yaml', CODE);
  write(dir, { 'shared/a.yaml': 'agents: { scout: {} }\n' });
  await editor.clears('scout.yaml', CODE);
  write(dir, { 'shared/a.yaml': IMPORTED });
  await editor.finds('scout.yaml', CODE);
});

test('a buffer outranks a change on disk', async (t) => {
  const dir = folder(t, FILES);
  const editor = await startEditor(t, dir);
  await editor.open('kortix.yaml', TYPO);
  await editor.finds('kortix.yaml', CODE);
  write(dir, { 'kortix.yaml': `${MANIFEST}\n`, 'agents/billing.md': '---\nmode: boss\n---\n' });
  await editor.until(() => editor.diagnostics.get('agents/billing.md')?.some(({ severity }) => severity === 1));
  await editor.finds('kortix.yaml', CODE);
});

test('each file is judged in its own project, one inside another too', async (t) => {
  const other = 'kortix_version: 2\ndefault_agent: scout\nagents:\n  scout: {}\n';
  const dir = folder(t, {
    ...under('a', FILES),
    'a/inner/kortix.yaml': other,
    ...under('b', { ...FILES, 'kortix.yaml': TYPO }),
  });
  const editor = await startEditor(t, dir);
  for (const file of ['a/kortix.yaml', 'a/inner/kortix.yaml', 'b/agents/support.md']) await editor.open(file);
  await editor.finds('b/kortix.yaml', CODE);
  await editor.clears('a/kortix.yaml', CODE);
  const agentsOf = async (file) => (await editor.ask('completion', file, 'default_agent: s')).map(({ label }) => label);
  assert.ok((await agentsOf('a/kortix.yaml')).includes('support'));
  assert.deepEqual(await agentsOf('a/inner/kortix.yaml'), ['scout']);
});

test('an imported kortix.yaml is no project of its own', async (t) => {
  const dir = folder(t, {
    ...FILES,
    'kortix.yaml': `${MANIFEST}imports: [team/kortix.yaml]\n`,
    'team/kortix.yaml': IMPORTED,
    'agents/scout.md': SUPPORT,
  });
  const editor = await startEditor(t, dir, { folders: [] });
  await editor.open('team/kortix.yaml');
  await editor.finds('team/kortix.yaml', CODE);
  const errors = editor.diagnostics.get('team/kortix.yaml').filter(({ severity }) => severity === 1);
  assert.deepEqual(
    errors.map(({ code }) => code),
    [CODE],
  );
});

test('workspace folders come and go', async (t) => {
  const editor = await startEditor(t, folder(t, under('a', { ...FILES, 'kortix.yaml': TYPO })), { folders: [] });
  const folders = [{ name: 'a', uri: editor.uri('a/') }];
  await editor.notify('workspace/didChangeWorkspaceFolders', { event: { added: folders, removed: [] } });
  await editor.finds('a/kortix.yaml', CODE);
  await editor.notify('workspace/didChangeWorkspaceFolders', { event: { added: [], removed: folders } });
  await editor.clears('a/kortix.yaml', CODE);
});

test('it is silent on other YAML and Markdown, inside a project and outside', async (t) => {
  const others = {
    'app/ci.yaml': 'agents: [',
    'app/README.md': SUPPORT,
    'compose.yaml': 'agents: [',
    'agents/x.md': SUPPORT,
  };
  const editor = await startEditor(t, folder(t, { ...under('app', { ...FILES, 'kortix.yaml': TYPO }), ...others }));
  const untitled = { uri: 'untitled:kortix.yaml', languageId: 'yaml', version: 1, text: TYPO };
  await editor.notify('textDocument/didOpen', { textDocument: untitled });
  for (const file of Object.keys(others)) {
    await editor.open(file);
    for (const method of ['completion', 'hover', 'definition']) assert.equal(await editor.ask(method, file, 'e'), null);
    assert.equal(await editor.actions(file, 'e'), null);
  }
  await editor.open('app/kortix.yaml', MANIFEST);
  await editor.clears('app/kortix.yaml', CODE);
  assert.deepEqual(
    Object.keys(others).filter((file) => editor.diagnostics.has(file)),
    [],
  );
});

test('a file that cannot be read is named on the manifest, until it is mended', async (t) => {
  const dir = folder(t, {
    ...FILES,
    'kortix.yaml': TYPO,
    'agents/support.md': Buffer.from(`\uFEFF${SUPPORT}`, 'utf16le'),
  });
  const editor = await startEditor(t, dir);
  assert.match((await editor.finds('kortix.yaml', 'not-utf8')).message, /agents\/support\.md/);
  write(dir, { 'agents/support.md': SUPPORT });
  await editor.finds('kortix.yaml', CODE);
  await editor.clears('kortix.yaml', 'not-utf8');
});
