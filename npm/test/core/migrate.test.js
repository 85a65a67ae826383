import assert from 'node:assert/strict';
import { test } from 'node:test';
import { applyEdits, openProject, validate } from 'agent-remit';

const FILES = {
  'kortix.yaml': 'kortix_version: 2\ndefault_agent: a\nagents:\n  a: {} # 🙂\n',
  'agents/a.md': '---\npermission: ask\n---\nHelp.\n',
  'logo.png': null,
};
const findingOf = (report) => report.diagnostics.find(({ path }) => path === 'kortix_version');

test('a migration gives every file, and leaves the project as it is', () => {
  const project = openProject(FILES);
  const { files, manifest } = project.migrate();
  assert.deepEqual([files['agents/a.md'], files['logo.png'], manifest], ['Help.\n', null, 'kortix.yaml']);
  assert.deepEqual(project.files(), FILES);
  assert.equal(openProject(files).format, 'current');
});

test("the finding's fix is the migration of the files as they were reported on", () => {
  const project = openProject({ ...FILES, 'agents/a.md': 'Earlier.\n', 'skills/old/SKILL.md': 'Old.\n' });
  project.validate();
  project.set('agents/a.md', FILES['agents/a.md']);
  project.delete('skills/old/SKILL.md');
  const { files } = project.migrate();
  const [fix] = findingOf(project.validate()).fixes;
  project.set('agents/a.md', 'Changed.\n');
  project.delete('logo.png');
  project.set('skills/new/SKILL.md', 'New.\n');
  project.dispose();
  assert.equal(fix.safe, false);
  assert.deepEqual(applyEdits(FILES, JSON.parse(JSON.stringify(fix)).edits), files);
});

test('no fix is offered where the migration would be refused for what is unclear or not at hand', () => {
  assert.deepEqual(findingOf(validate(FILES['kortix.yaml'])).fixes, []);
  for (const [text, code] of [
    [null, 'not-loaded'],
    ['---\n*: deny\n---\n', 'cannot-migrate'],
  ]) {
    const project = openProject({ ...FILES, 'agents/a.md': text });
    assert.deepEqual(findingOf(project.validate()).fixes, []);
    assert.throws(() => project.migrate(), { name: 'RemitError', code });
  }
});
