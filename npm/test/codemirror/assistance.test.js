import assert from 'node:assert/strict';
import { test } from 'node:test';
import { edit, manifest, nextTask, shown, type, underlines } from './support.js';

const { completionStatus, currentCompletions, startCompletion } = await import('@codemirror/autocomplete');
const { EditorState } = await import('@codemirror/state');
const { openProject } = await import('agent-remit');

const FILE = 'kortix.yaml';
const MISSPELT = manifest('project.sesion.read');
const SAVED_AS = {
  LF: (text) => text,
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'a byte order mark': (text) => `\uFEFF${text}`,
};

async function completions(view) {
  while (completionStatus(view.state) === 'pending') await nextTask();
  return currentCompletions(view.state);
}

for (const [name, save] of Object.entries(SAVED_AS)) {
  test(`a misspelt permission is underlined and fixed, in a file with ${name}`, async (t) => {
    const project = openProject({ [FILE]: save(MISSPELT) });
    const view = edit(t, project, FILE);
    const [underline, ...others] = await underlines(view);
    assert.deepEqual([underline.text, underline.severity, others], ['project.sesion.read', 'error', []]);
    assert.match(underline.actions[0].name, /project\.session\.read.*may change access/);

    underline.apply();
    assert.equal(project.get(FILE), save(manifest()));
    assert.deepEqual(await underlines(view), []);
  });

  test(`completion is filtered by the typed word and replaces all of it, in a file with ${name}`, async (t) => {
    const project = openProject({ [FILE]: save(manifest('"WORDxx"')) });
    const view = edit(t, project, FILE);
    type(view, 'WORD', 'project.gitops.me');
    const [best, ...rest] = await completions(view);
    assert.equal(best.label, 'project.gitops.merge');
    assert.ok(rest.every(({ label }) => label.startsWith('project.gitops.')));
    assert.match(best.info().textContent, /merge/i);

    const cursor = view.state.selection.main.head;
    best.apply(view, best, cursor - 'project.gitops.me'.length, cursor);
    assert.deepEqual(project.agent('scout').access().declared, ['project.gitops.merge']);
    assert.ok(project.validate().valid);
  });
}

test('on a blank line, completion waits to be asked', async (t) => {
  const view = edit(t, openProject({ [FILE]: manifest() }), FILE);
  type(view, 'tools: all', 'tools: all\n    ');
  assert.deepEqual(await completions(view), []);
  startCompletion(view);
  assert.ok((await completions(view)).some(({ label }) => label === 'secrets'));
});

test('a fix that was offered before a later edit lands in the right place', async (t) => {
  const project = openProject({ [FILE]: MISSPELT });
  const view = edit(t, project, FILE, { delay: 60_000 });
  await underlines(view);
  view.dispatch({ changes: { from: 0, insert: '# later\n' } });
  shown(view)[0].apply();
  assert.equal(project.get(FILE), `# later\n${manifest()}`);
});

test('a fix can edit another file, whose editor follows', async (t) => {
  const project = openProject({
    [FILE]: 'kortix_version: 2\ndefault_agent: scout\nagents:\n  scout:\n    model: small\n',
    'agents/scout.md': '---\ndescription: Looks around.\n---\nLook.\n',
  });
  const [view, other] = [edit(t, project, FILE), edit(t, project, 'agents/scout.md')];
  const [underline] = await underlines(view);
  assert.match(underline.actions[0].name, /agents\/scout\.md/);
  underline.apply();
  assert.match(other.state.doc.toString(), /^model: small$/m);
  assert.doesNotMatch(view.state.doc.toString(), /model/);
});

test('underlines follow a change to another file', async (t) => {
  const project = openProject({ [FILE]: 'kortix_version: 2\ndefault_agent: scout\nagents:\n  scout: {}\n' });
  const view = edit(t, project, FILE);
  assert.equal((await underlines(view)).length, 1);
  project.set('agents/scout.md', 'Look.\n');
  assert.deepEqual(await underlines(view), []);
});

test('a read-only editor offers no fix', async (t) => {
  const view = edit(t, openProject({ [FILE]: MISSPELT }), FILE, { extensions: EditorState.readOnly.of(true) });
  assert.deepEqual((await underlines(view))[0].actions, []);
});

test('markup in a message stays text', async (t) => {
  const view = edit(t, openProject({ [FILE]: manifest('<img src=x>') }), FILE);
  const message = (await underlines(view))[0].renderMessage(view);
  assert.match(message.textContent, /<img src=x>/);
  assert.equal(message.querySelector('img'), null);
});
