import assert from 'node:assert/strict';
import { test } from 'node:test';
import { edit, nextTask, type } from './support.js';

const { history, redo, undo } = await import('@codemirror/commands');
const { Compartment } = await import('@codemirror/state');
const { EditorView } = await import('@codemirror/view');
const { openProject } = await import('agent-remit');
const { remit } = await import('agent-remit/codemirror');

const FILE = 'notes.md';

/** An editor that can be turned to another file or project, and keeps its history. */
function turnable(t, project, file) {
  const shown = new Compartment();
  const view = new EditorView({ doc: project.get(file), extensions: [history(), shown.of(remit(project, file))] });
  t.after(() => view.destroy());
  const turn = (...source) => {
    view.dispatch({ effects: shown.reconfigure(remit(...source)) });
    return nextTask();
  };
  return { view, turn };
}

test('a change made while a state was put aside is one step to undo', async (t) => {
  const project = openProject({ [FILE]: 'git push' });
  const first = edit(t, project, FILE, { extensions: history() });
  type(first, 'push', 'psuh');
  first.destroy();
  project.set(FILE, 'git push');

  const view = edit(t, project, FILE, { state: first.state });
  await nextTask();
  const texts = [undo, undo, redo, redo].map((step) => step(view) && project.get(FILE));
  assert.deepEqual(texts, ['git psuh', 'git push', 'git psuh', 'git push']);
});

test('a fix is undone apart from the typing just before it', (t) => {
  const project = openProject({ [FILE]: 'git push' });
  const view = edit(t, project, FILE, { extensions: history() });
  type(view, 'push', 'psuh');
  project.set(FILE, 'git pull');
  undo(view);
  assert.equal(project.get(FILE), 'git psuh');
});

test('typing over a whole file keeps its kind of line end, and undo restores each one', (t) => {
  for (const text of ['a\r\nb\r\n', '\uFEFFa\r\nb\nc\rd']) {
    const project = openProject({ [FILE]: text });
    const view = edit(t, project, FILE, { extensions: history() });
    type(view, view.state.doc.toString(), 'x');
    type(view, 'x', 'x\ny');
    assert.equal(project.get(FILE), 'x\r\ny');
    while (undo(view));
    assert.equal(project.get(FILE), text);
  }
});

test('undo never brings the text of one file into another', async (t) => {
  const project = openProject({ 'a.md': 'one secret two', 'b.md': 'one two three' });
  const { view, turn } = turnable(t, project, 'a.md');
  type(view, 'secret ', '');
  await turn(project, 'b.md');
  type(view, 'three', 'four');
  for (const step of [undo, undo, undo]) step(view);
  assert.deepEqual(project.files(), { 'a.md': 'one two', 'b.md': 'one two three' });
  assert.equal(view.state.doc.toString(), 'one two three');
  while (redo(view));
  assert.deepEqual([project.get('b.md'), view.state.doc.toString()], ['one two four', 'one two four']);
});

test('the history outlasts a project that is opened again with the same text', async (t) => {
  const first = openProject({ [FILE]: 'a\r\nb' });
  const { view, turn } = turnable(t, first, FILE);
  type(view, 'a\n', '');
  const second = openProject(first.files());
  await turn(second, FILE);
  undo(view);
  assert.deepEqual([first.get(FILE), second.get(FILE)], ['b', 'a\r\nb']);
});

test('after any edits, here or elsewhere, shown or not, undo passes only through texts that the file had', async (t) => {
  let seed = 11;
  const below = (limit) => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  const pick = (list) => list[below(list.length)];
  for (let round = 0; round < 30; round += 1) {
    const opened = pick(['one\r\ntwo\r\n', 'one\ntwo', 'one\r\ntwo\n\rthree\r\n\n', '']);
    const project = openProject({ [FILE]: opened });
    const had = new Set([opened]);
    let view = edit(t, project, FILE, { extensions: history() });
    const changeElsewhere = () => project.set(FILE, `${round}${pick(['\n', '\r\n'])}${project.get(FILE)}${seed}`);
    const travel = (step) => step(view) && (assert.ok(had.has(project.get(FILE)), `round ${round}`) ?? true);
    const steps = [
      () => {
        const from = below(view.state.doc.length + 1);
        const to = Math.min(from + below(12), view.state.doc.length);
        view.dispatch({ changes: { from, to, insert: pick(['', 'x', '\n', 'y\nz']) }, userEvent: 'input.type' });
      },
      changeElsewhere,
      () => travel(undo),
      () => travel(redo),
      () => {
        view.destroy();
        changeElsewhere();
        view = edit(t, project, FILE, { state: view.state });
      },
    ];
    for (let count = 0; count < 30; count += 1) {
      await steps[Math.max(0, below(steps.length + 2) - 2)]();
      had.add(project.get(FILE));
      assert.ok(view.state.toText(project.get(FILE)).eq(view.state.doc), `round ${round}`);
    }
    while (travel(undo));
    assert.equal(project.get(FILE), opened, `round ${round}`);
  }
});
