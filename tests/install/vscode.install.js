import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { FILES } from '../../npm/test/core/example.js';
import { folder } from '../../npm/test/node/folders.js';
import { root } from '../../scripts/shell.js';
import { startEditor } from '../lsp/editor.js';
import { emptyFolder, run } from './support.js';

test('one command packs the VS Code extension, whose server runs with nothing beside it', async (t) => {
  const out = emptyFolder();
  run(root, 'npm', 'run', 'pack:vscode', '--', out);
  run(out, 'unzip', '-q', 'remit.vsix');
  const extension = join(out, 'extension');
  const { main } = JSON.parse(readFileSync(join(extension, 'package.json'), 'utf8'));
  assert.ok(existsSync(join(extension, main)));

  const editor = await startEditor(t, folder(t, FILES), { args: [join(extension, 'dist/server.mjs'), '--stdio'] });
  await editor.open('kortix.yaml');
  await editor.replace('kortix.yaml', 'session.start', 'sesion.start');
  await editor.finds('kortix.yaml', 'unknown-permission');
});
