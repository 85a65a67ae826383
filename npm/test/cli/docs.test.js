// Run with UPDATE_DOCS=1 to write the present output into the pages.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { pageUrl } from '../core/docs.js';
import { folder } from '../node/folders.js';
import { MAIN } from './remit.js';
import { replay } from './transcripts.js';

for (const name of ['previews.md', 'cli.md', 'team-rules.md', 'migrating.md', 'least-privilege.md']) {
  test(`${name} shows what the command prints`, (t) => {
    const page = readFileSync(pageUrl(name), 'utf8');
    const actual = replay(page, folder(t), MAIN);
    if (process.env.UPDATE_DOCS) writeFileSync(pageUrl(name), actual);
    else assert.equal(actual, page);
  });
}
