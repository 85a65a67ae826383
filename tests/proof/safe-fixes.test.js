import assert from 'node:assert/strict';
import { test } from 'node:test';
import { applyEdits, openProject, review } from 'agent-remit';
import { filesOf } from './documents.js';
import { mutated } from './mutations.js';
import { seeded } from './random.js';
import { FORMATS, randomDocuments } from './random-project.js';
import { checkSeeds, difference, seeds } from './seeds.js';

test('no safe fix, alone or with the others, makes a review wider', () => {
  const codes = new Set();
  checkSeeds(600, (seed) => {
    const random = seeded(seed);
    const format = FORMATS[seed % FORMATS.length];
    const donor = randomDocuments(random, format);
    let documents = randomDocuments(random, format);
    for (let count = random.below(4); count > 0; count -= 1) documents = mutated(random, documents, donor);
    const files = filesOf(documents);
    const base = openProject(files);
    const alone = base
      .validate()
      .diagnostics.flatMap(({ code, fixes }) => fixes.filter(({ safe }) => safe).map(({ edits }) => ({ code, edits })));
    // A review proves nothing of a project that cannot be read.
    const fixes = alone.length === 0 || review(base, base).wider ? [] : [...alone, { code: 'all', ...base.fixAll() }];
    for (const { code, edits } of fixes) {
      const head = openProject(applyEdits(files, edits));
      const gain = review(base, head).changes.find(({ direction }) => ['wider', 'unknown'].includes(direction));
      if (gain) return `${format}, fixing ${code}: ${gain.message} ${difference(files, head.files())}`;
      codes.add(code);
      head.dispose();
    }
    base.dispose();
  });
  if (seeds(600).length >= 600) assert.ok(codes.size >= 6, [...codes].join());
});
