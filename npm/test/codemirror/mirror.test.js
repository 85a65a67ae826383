import assert from 'node:assert/strict';
import { test } from 'node:test';
import { edit, manifest, nextTask, type } from './support.js';

const { history, undo } = await import('@codemirror/commands');
const { EditorState, StateEffect } = await import('@codemirror/state');
const { openProject } = await import('agent-remit');
const { remit } = await import('agent-remit/codemirror');

const FILE = 'kortix.yaml';

test('typing changes the project', (t) => {
  const project = openProject({ [FILE]: manifest() });
  type(edit(t, project, FILE), 'session.read', 'file.read');
  assert.equal(project.get(FILE), manifest('project.file.read'));
});

test('a change made elsewhere reaches every editor of the file, spares the cursor and can be undone', (t) => {
  const project = openProject({ [FILE]: manifest() });
  const [first, second] = [edit(t, project, FILE, { extensions: history() }), edit(t, project, FILE)];
  first.dispatch({ selection: { anchor: 30 } });
  type(second, 'session.read', 'file.read');
  assert.equal(first.state.doc.toString(), manifest('project.file.read'));
  assert.equal(first.state.selection.main.head, 30);

  undo(first);
  assert.equal(second.state.doc.toString(), manifest());
  assert.equal(project.get(FILE), manifest());
});

test("an editor opens on the project's text, whatever its document was", async (t) => {
  const project = openProject({ [FILE]: manifest() });
  const views = ['', 'stale'].map((doc) => edit(t, project, FILE, { doc }));
  await nextTask();
  for (const view of views) assert.equal(view.state.doc.toString(), manifest());
  assert.equal(project.version, 0);
});

test('a file that is not loaded stays so until its text arrives, which undo does not take back', async (t) => {
  const project = openProject({ [FILE]: null });
  const view = edit(t, project, FILE, { extensions: history() });
  await nextTask();
  assert.equal(project.get(FILE), null);
  project.set(FILE, manifest());
  undo(view);
  assert.equal(view.state.doc.toString(), manifest());
});

test('a document becomes the file that the project lacks', async (t) => {
  const project = openProject({});
  edit(t, project, FILE, { doc: manifest() });
  await nextTask();
  assert.equal(project.get(FILE), manifest());
});

test('a file keeps its line ends and its byte order mark', (t) => {
  const project = openProject({ [FILE]: '\uFEFFa: 1\r\nb: 2\nc: 3\r\n' });
  const view = edit(t, project, FILE);
  type(view, '3', '4\nd: 5');
  type(view, '1\nb', '1, b');
  assert.equal(project.get(FILE), '\uFEFFa: 1, b: 2\nc: 4\r\nd: 5\r\n');
});

test('the editor and the file agree after any edits, under each line separator', (t) => {
  let seed = 7;
  const below = (limit) => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  for (const separator of [undefined, '\n', '\r\n']) {
    const project = openProject({ 'notes.md': 'one\r\ntwo\r\n\r\nthree' });
    const extensions = separator ? EditorState.lineSeparator.of(separator) : [];
    const view = edit(t, project, 'notes.md', { extensions });
    for (let step = 0; step < 200; step += 1) {
      const from = below(view.state.doc.length + 1);
      const to = Math.min(from + below(3), view.state.doc.length);
      view.dispatch({ changes: { from, to, insert: ['', 'x', `y${view.state.lineBreak}`][below(3)] } });
      assert.ok(view.state.toText(project.get('notes.md')).eq(view.state.doc), `step ${step}`);
    }
  }
});

test('an editor that is turned to another file never writes the first over it', async (t) => {
  const files = { 'a.md': 'first', 'b.md': 'second', 'c.md': 'third' };
  const project = openProject(files);
  const view = edit(t, project, 'a.md', { extensions: history() });
  const turnTo = (file) => StateEffect.reconfigure.of([remit(project, file), history()]);
  view.dispatch({ effects: turnTo('b.md') });
  await nextTask();
  undo(view);
  assert.equal(view.state.doc.toString(), 'second');
  view.dispatch({ effects: turnTo('c.md'), changes: { from: 0, to: 6, insert: 'third' } });
  assert.deepEqual(project.files(), files);
});

test('a destroyed editor no longer follows', (t) => {
  const project = openProject({ [FILE]: manifest() });
  const view = edit(t, project, FILE);
  view.destroy();
  project.set(FILE, '');
  assert.equal(view.state.doc.toString(), manifest());
});

test('a wrong argument is refused at once', () => {
  const project = openProject({});
  for (const wrong of [[{}, FILE], [project], [project, FILE, { dealy: 1 }]]) {
    assert.throws(() => remit(...wrong), { code: 'invalid-argument' });
  }
});
