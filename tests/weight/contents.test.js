// Which modules and packages an entry pulls into a page.
import assert from 'node:assert/strict';
import { basename } from 'node:path';
import { test } from 'node:test';
import { bundle } from './bundle.js';

const modulesIn = (files) =>
  files
    .filter((file) => file.endsWith('-base64.js'))
    .map((file) => basename(file))
    .sort();

for (const name of ['validate', 'client', 'gate']) {
  test(`agent-remit/${name} pulls in no other module, and no package`, async () => {
    const { files, imports } = await bundle(`agent-remit/${name}`);
    assert.deepEqual([modulesIn(files), imports], [[`${name}-base64.js`], []]);
  });
}

test('of the hooks, only the one that reviews pulls in the core', async () => {
  const others = ['KortixProvider', 'useAskedYou', 'useFeatureFlag', 'useRuntimeSupports', 'useSessionMessageAuthors'];
  const { files, imports } = await bundle('agent-remit/client/react', others);
  assert.deepEqual([modulesIn(files), imports.sort()], [['client-base64.js'], ['@tanstack/react-query', 'react']]);
  const all = await bundle('agent-remit/client/react');
  assert.deepEqual(modulesIn(all.files), ['client-base64.js', 'core-base64.js']);
});
