// An editor decides whether to start the server before it can ask it, so its settings repeat the names.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { openProject } from 'agent-remit';
import { examples } from '../../npm/test/core/docs.js';

const { manifests } = openProject({}).layout();

test('the VS Code extension knows each name that a manifest may have', () => {
  for (const file of ['package.json', 'extension.ts']) {
    const source = readFileSync(new URL(`../../editors/vscode/${file}`, import.meta.url), 'utf8');
    const [, endings] = source.match(/\*\*\/kortix\.\{(.+?)\}/);
    assert.deepEqual(
      endings.split(',').map((ending) => `kortix.${ending}`),
      manifests,
    );
  }
});

test("so do the manual's lines for Neovim", () => {
  assert.deepEqual(
    examples('editors.md', 'lua')
      .join('')
      .match(/kortix\.\w+/g),
    manifests,
  );
});
