import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { openProject } from 'agent-remit';
import { FILES, MANIFEST, SUPPORT } from '../../npm/test/core/example.js';
import { folder } from '../../npm/test/node/folders.js';
import { startEditor } from './editor.js';

const TYPO = MANIFEST.replace('session.start', 'sesion.start');
const BOM = '\uFEFF';

async function editing(t, files, options) {
  const editor = await startEditor(t, folder(t, { ...FILES, ...files }), options);
  await editor.open('kortix.yaml');
  return editor;
}

test("an unsaved edit gets the core's diagnostic at its place, and closing brings back the disk's text", async (t) => {
  const editor = await editing(t, { 'kortix.yaml': MANIFEST.replaceAll('\n', '\r\n') });
  await editor.replace('kortix.yaml', 'billing: {}', 'billing: { skills: [é😀], kortix_permissions: [project.red] }');
  const { message, severity, range } = await editor.finds('kortix.yaml', 'unknown-permission');
  const { diagnostics } = openProject({ ...FILES, 'kortix.yaml': editor.text('kortix.yaml') }).validate();
  assert.equal(message, diagnostics.find(({ code }) => code === 'unknown-permission').message);
  assert.deepEqual({ severity, range }, { severity: 1, range: editor.find('kortix.yaml', 'project.red') });
  await editor.close('kortix.yaml');
  await editor.clears('kortix.yaml', 'unknown-permission');
});

test('an unsaved import brings in a file that is not open, and its diagnostics', async (t) => {
  const editor = await editing(t, { 'more agents/é.yaml': 'agents:\n  scout: { kortix_permissions: [nothing] }\n' });
  await editor.replace('kortix.yaml', 'env:', 'imports: ["more agents/é.yaml"]\nenv:');
  const { range } = await editor.finds('more agents/é.yaml', 'unknown-permission');
  assert.deepEqual(range.start, { line: 1, character: 32 });
  await editor.replace('kortix.yaml', 'imports: ["more agents/é.yaml"]\n', '');
  await editor.clears('more agents/é.yaml', 'unknown-permission');
});

test('a project that was never saved is checked', async (t) => {
  const editor = await startEditor(t, folder(t));
  await editor.open('kortix.yaml', TYPO);
  await editor.finds('kortix.yaml', 'unknown-permission');
});

test('a quick fix that grants access says so, and fix-all leaves it to a person', async (t) => {
  const editor = await editing(t, { 'kortix.yaml': TYPO.replace('kortix_permissions', 'kortix_cli') });
  const [fixAll, ...others] = await editor.actions('kortix.yaml', 'agents', ['source.fixAll']);
  assert.deepEqual([fixAll.kind, others], ['source.fixAll.remit', []]);
  await editor.apply(fixAll);
  assert.equal(editor.text('kortix.yaml'), TYPO);

  const [fix] = await editor.actions('kortix.yaml', 'sesion', ['quickfix']);
  assert.match(fix.title, /project\.session\.start.*\(may change access\)$/);
  assert.equal(fix.isPreferred, false);
  await editor.apply(fix);
  assert.equal(editor.text('kortix.yaml'), MANIFEST);
  assert.deepEqual(await editor.actions('kortix.yaml', 'session'), []);
});

const MISPLACED = { 'kortix.yaml': `${MANIFEST}  scout:\n    model: small\n` };

test('a fix can make another file', async (t) => {
  const editor = await editing(t, MISPLACED);
  await editor.apply((await editor.actions('kortix.yaml', 'model', ['quickfix']))[0]);
  assert.match(editor.text('agents/scout.md'), /^model: small$/m);
  assert.doesNotMatch(editor.text('kortix.yaml'), /small/);
});

test('a fix that would write over an ignored file is not offered', async (t) => {
  const editor = await editing(t, { ...MISPLACED, '.gitignore': 'scout.md\n', 'agents/scout.md': 'A draft.\n' });
  assert.deepEqual(await editor.actions('kortix.yaml', 'model', ['quickfix']), []);
});

test('an editor with no capabilities gets plain edits, and no fix that it could only half make', async (t) => {
  const editor = await editing(t, { 'kortix.yaml': `${TYPO}  scout:\n    model: small\n` }, { capabilities: {} });
  const [{ edit }] = await editor.actions('kortix.yaml', 'sesion', ['quickfix']);
  await editor.edit('kortix.yaml', edit.changes[editor.uri('kortix.yaml')]);
  assert.equal(editor.text('kortix.yaml'), MISPLACED['kortix.yaml']);
  assert.deepEqual(await editor.actions('kortix.yaml', 'model', ['quickfix']), []);
});

test('completion and hover answer for the text just typed', async (t) => {
  const editor = await editing(t);
  editor.replace('kortix.yaml', 'project.trigger.fire', '"project.trig"');
  const items = await editor.ask('completion', 'kortix.yaml', '"project.trig');
  const { filterText, textEdit } = items.find(({ label }) => label === 'project.trigger.read');
  assert.equal(filterText, '"project.trigger.read');
  editor.edit('kortix.yaml', [textEdit]);
  const { contents } = await editor.ask('hover', 'kortix.yaml', 'project.trigger.re');
  assert.match(contents.value, /^`?project\.trigger\.read/);
});

test('a name leads to its declaration, in a file that is not open', async (t) => {
  const editor = await editing(t, { 'more.yaml': '# Research\nagents:\n  scout: {}\n' });
  editor.replace('kortix.yaml', 'default_agent: support', 'default_agent: scout\nimports: [more.yaml]');
  assert.deepEqual(await editor.ask('definition', 'kortix.yaml', 'default_agent: sc'), {
    uri: editor.uri('more.yaml'),
    range: { start: { line: 2, character: 2 }, end: { line: 2, character: 7 } },
  });
  assert.equal(await editor.ask('definition', 'kortix.yaml', 'kortix_vers'), null);
});

test('a byte order mark that the editor hides is still reported, and moves no edit', async (t) => {
  const editor = await startEditor(
    t,
    folder(t, { ...FILES, 'agents/support.md': BOM + SUPPORT, 'kortix.yaml': BOM + TYPO }),
  );
  await editor.open('kortix.yaml', TYPO);
  await editor.open('agents/support.md', SUPPORT);
  await editor.apply((await editor.actions('kortix.yaml', 'sesion', ['quickfix']))[0]);
  assert.equal(editor.text('kortix.yaml'), MANIFEST);
  await editor.clears('kortix.yaml', 'unknown-permission');
  await editor.finds('agents/support.md', 'byte-order-mark');
  assert.deepEqual(await editor.actions('agents/support.md', '---'), []);

  editor.replace('kortix.yaml', 'kortix_permissions', 'kortix_cli');
  await editor.apply((await editor.actions('kortix.yaml', 'agents', ['source.fixAll']))[0]);
  assert.deepEqual([editor.text('kortix.yaml'), editor.text('agents/support.md')], [MANIFEST, SUPPORT]);
});

test('a byte order mark that the editor shows can be fixed', async (t) => {
  const editor = await editing(t, { 'agents/support.md': BOM + SUPPORT });
  await editor.open('agents/support.md');
  await editor.finds('agents/support.md', 'byte-order-mark');
  await editor.apply((await editor.actions('agents/support.md', BOM, ['quickfix']))[0]);
  assert.equal(editor.text('agents/support.md'), SUPPORT);
  await editor.clears('agents/support.md', 'byte-order-mark');
});

test('the server exits with 0 when the editor shuts it down', async (t) => {
  const editor = await editing(t);
  await editor.connection.sendRequest('shutdown');
  editor.notify('exit');
  assert.deepEqual(await once(editor.server, 'exit'), [0, null]);
});
