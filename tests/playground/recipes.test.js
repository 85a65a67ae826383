// Runs the two recipes of docs/editor.md as they are printed.
import assert from 'node:assert/strict';
import { readFile, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { test } from 'node:test';
import { needsChromium } from '../support/chromium.js';
import { fromRoot, openSite, shows, temporaryFolder } from './support.js';

const manifest = (permission) =>
  `kortix_version: 3\ndefault_agent: scout\nagents:\n  scout:\n    kortix_permissions:\n      - ${permission}`;

const PAGE = `<!doctype html>
<link rel="icon" href="data:," />
<div id="editor" style="height: 400px; margin-top: 200px"></div>
<script type="module">
  const parent = document.getElementById('editor');
  window.startCodeMirror = async (files) => {
    const { mount } = await import('./codemirror.js');
    mount(parent, files, (changed) => { window.text = changed['kortix.yaml']; });
  };
  window.startMonaco = async (files) => {
    const { default: Worker } = await import('monaco-editor/editor/editor.worker.js?worker');
    window.MonacoEnvironment = { getWorker: () => new Worker() };
    const [{ connect }, monaco, { openProject }] =
      await Promise.all([import('./monaco.js'), import('monaco-editor'), import('agent-remit')]);
    const project = openProject(files);
    project.subscribe(() => { window.text = project.get('kortix.yaml'); });
    const options = { value: files['kortix.yaml'], language: 'yaml', quickSuggestions: true };
    window.editor = monaco.editor.create(parent, options);
    window.markers = () => monaco.editor.getModelMarkers({ owner: 'remit' });
    connect(project, 'kortix.yaml', window.editor.getModel());
  };
</script>`;

/** Monaco's services for these languages are large, and have no part in the recipe. */
const withoutLanguageServices = {
  name: 'without-language-services',
  enforce: 'pre',
  load: (id) => (/monaco-editor.*\/(css|html|json|ts)\.worker\.js/.test(id) ? '' : undefined),
};

const hasText = (page, text) => page.waitForFunction((text) => window.text === text, text);

test('the recipes for an editor', needsChromium, async (t) => {
  const docs = await readFile(fromRoot('docs/editor.md'), 'utf8');
  const [codemirror, monaco] = Array.from(docs.matchAll(/```js\n(.*?)```/gs), (match) => match[1]);
  const root = await temporaryFolder(t);
  await symlink(fromRoot('node_modules'), join(root, 'node_modules'), 'junction');
  for (const [name, text] of Object.entries({ 'index.html': PAGE, 'codemirror.js': codemirror, 'monaco.js': monaco })) {
    await writeFile(join(root, name), text);
  }
  const alias = ['agent-remit/codemirror', 'agent-remit'].map((find) => ({
    find,
    replacement: fromRoot(`npm/dist${find.slice('agent-remit'.length)}/index.js`),
  }));
  const { visit } = await openSite(t, {
    root,
    base: './',
    resolve: { alias },
    worker: { plugins: () => [withoutLanguageServices] },
    build: { minify: false, reportCompressedSize: false },
  });
  const files = { 'kortix.yaml': manifest('project.sesion.read') };

  await t.test('CodeMirror', async (t) => {
    const page = await visit(t);
    await page.evaluate((files) => window.startCodeMirror(files), files);
    await page.locator('.cm-lintRange-error', { hasText: 'project.sesion.read' }).hover();
    await page.locator('.cm-diagnosticAction').first().click();
    await hasText(page, manifest('project.session.read'));
  });

  await t.test('Monaco', async (t) => {
    const page = await visit(t);
    await page.evaluate((files) => window.startMonaco(files), files);
    const run = (action) => page.evaluate((action) => window.editor.trigger('test', action), action);
    const errors = () =>
      page.evaluate(() =>
        window
          .markers()
          .filter(({ severity }) => severity === 8)
          .map((marker) => window.editor.getModel().getValueInRange(marker)),
      );
    assert.deepEqual(await errors(), ['project.sesion.read']);

    await page.getByText('project.sesion.read').click();
    await run('editor.action.quickFix');
    await shows(page.locator('.action-widget'), 'project.session.read');
    await page.keyboard.press('Enter');
    await hasText(page, manifest('project.session.read'));
    assert.deepEqual(await errors(), []);

    await page.getByText('project.session.read').first().click();
    await run('editor.action.showHover');
    await shows(page.locator('.monaco-hover'), /project\.session\.read.*scout/s);

    await page.keyboard.press('End');
    await run('deleteWordLeft');
    await page.keyboard.type('sto');
    await shows(page.locator('.suggest-widget .focused'), 'project.session.stop');
    await page.keyboard.press('Enter');
    await hasText(page, manifest('project.session.stop'));
  });
});
