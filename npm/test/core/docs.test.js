import assert from 'node:assert/strict';
import { test } from 'node:test';
import { examples, importSource } from './docs.js';

test("the SDK's page gives the values that its comments show", async () => {
  const source = examples('api.md', 'js')
    .join('\n')
    .replace(/^(.+); \/\/ => (.+)$/gm, 'shown.push([$1, $2]);');
  const { shown } = await importSource(`export const shown = [];\n${source}`);
  assert.ok(shown.length > 10);
  for (const [actual, expected] of shown) assert.deepEqual(actual, expected);
});
