// The walk through docs/guides/team-rules.md, with the installed command in a real repository.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { replay } from '../../npm/test/cli/transcripts.js';
import { pageUrl } from '../../npm/test/core/docs.js';
import { bin, createProject, emptyFolder, tarball } from './support.js';

test('a rule is written, broken and mended, and one widening is accepted', () => {
  const page = readFileSync(pageUrl('guides/team-rules.md'), 'utf8');
  assert.equal(replay(page, emptyFolder(), bin(createProject('node', tarball), 'remit')), page);
});
