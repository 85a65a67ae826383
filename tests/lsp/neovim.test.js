import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { MAIN } from '../../npm/test/cli/remit.js';
import { examples } from '../../npm/test/core/docs.js';
import { FILES, MANIFEST } from '../../npm/test/core/example.js';
import { folder } from '../../npm/test/node/folders.js';

const MISSING = 'Neovim 0.11 or later was not found. Install it, or set REMIT_NEOVIM to the path of its `nvim`.';
const nvim = process.env.REMIT_NEOVIM || 'nvim';
const hasNeovim = spawnSync(nvim, ['--clean', '--headless', "+exe 'cquit' 1 - has('nvim-0.11')"]).status === 0;
if (!hasNeovim && process.env.CI) throw new Error(MISSING);

test("with the manual's lines, Neovim underlines a typo and fixes it", { skip: !hasNeovim && MISSING }, (t) => {
  // Neovim counts bytes and the protocol counts UTF-16 units, so the line has characters where the two differ.
  const right = MANIFEST.replace(
    'billing: {}',
    'billing: { skills: [é😀], kortix_permissions: [project.session.read] }',
  );
  const dir = folder(t, { ...FILES, 'kortix.yaml': right.replace('session.read', 'sesion.read') });
  const home = folder(t, { 'init.lua': examples('editors.md', 'lua').join('') });
  symlinkSync(MAIN, join(home, 'remit'));

  const script = fileURLToPath(new URL('neovim.lua', import.meta.url));
  const env = { HOME: home, PATH: home + delimiter + process.env.PATH, SCRIPT: script };
  const args = ['--headless', '-u', join(home, 'init.lua'), 'kortix.yaml', '+lua dofile(vim.env.SCRIPT)'];
  const { status, stdout, stderr } = spawnSync(nvim, args, { cwd: dir, env, encoding: 'utf8', timeout: 180_000 });
  assert.equal(status, 0, stderr);
  assert.equal(stdout, 'project.sesion.read');
  assert.equal(readFileSync(join(dir, 'kortix.yaml'), 'utf8'), right);
});
