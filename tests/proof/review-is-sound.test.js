import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openProject, review } from 'agent-remit';
import { filesOf } from './documents.js';
import { mutated } from './mutations.js';
import { answersOf, firstGain, projectToAsk } from './questions.js';
import { seeded } from './random.js';
import { FORMATS, randomDocuments, randomProject } from './random-project.js';
import { checkSeeds, difference, seeds } from './seeds.js';

const CHANGES_PER_SEED = 6;

test('the random projects are valid', () => {
  for (const seed of seeds(200)) {
    const project = openProject(randomProject(seed));
    const errors = project.validate().diagnostics.filter(({ severity }) => severity === 'error');
    assert.deepEqual(
      errors.map(({ message }) => `seed ${seed}: ${message}`),
      [],
    );
    project.dispose();
  }
});

/** A project that is asked each question only once. */
function sideOf(documents) {
  const files = filesOf(documents);
  const [project, asked] = [openProject(files), projectToAsk(files)];
  const known = new Map();
  const answers = (session) => {
    const key = JSON.stringify(session);
    if (!known.has(key)) known.set(key, answersOf(asked, session));
    return known.get(key);
  };
  const dispose = () => [project, asked].map((one) => one.dispose());
  return { files, project, answers, dispose };
}

function gainOn(harnesses, readings, base, head) {
  for (const harness of harnesses) {
    for (const kortix of readings) {
      const gain = firstGain(base.answers({ harness, kortix }), head.answers({ harness, kortix }));
      if (gain) return `on ${harness}, as ${kortix}: ${gain}`;
    }
  }
}

test('if any preview is more lenient after a change, the review is wider', () => {
  const seen = { cleared: 0, caught: 0 };
  checkSeeds(60, (seed) => {
    const random = seeded(seed);
    const format = FORMATS[seed % FORMATS.length];
    const [valid, donor] = [randomDocuments(random, format), randomDocuments(random, format)];
    const original = random.chance(0.3) ? mutated(random, valid, donor) : valid;
    const first = sideOf(original);
    for (let change = 0; change < CHANGES_PER_SEED; change += 1) {
      const once = mutated(random, original, donor);
      const second = sideOf(random.chance(0.2) ? mutated(random, once, donor) : once);
      for (const [base, head] of difference(first.files, second.files)
        ? [
            [first, second],
            [second, first],
          ]
        : []) {
        // The current format runs on pi alone.
        const all = head.project.format === 'current' ? ['pi'] : ['pi', 'opencode'];
        for (const harness of [undefined, ...all]) {
          const { wider } = review(base.project, head.project, { harness });
          // Asking is the slow part, so a review that is wider is only sampled, to show that the questions find gains.
          if (wider && change > 0) continue;
          // Naming a harness asks about the declared version alone, since today's Kortix has no choice of one.
          const gain = harness
            ? gainOn([harness], ['declared'], base, head)
            : gainOn(all, ['declared', 'today'], base, head);
          if (gain && !wider)
            return `${format}, reviewed on ${harness ?? 'each'}, gains ${gain}. ${difference(base.files, head.files)}`;
          if (!harness && (gain || !wider)) seen[wider ? 'caught' : 'cleared'] += 1;
        }
      }
      second.dispose();
    }
    first.dispose();
  });
  const { length } = seeds(60);
  if (length >= 60) assert.ok(seen.cleared > length * 2 && seen.caught > length / 4, JSON.stringify(seen));
});
