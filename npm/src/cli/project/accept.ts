// `remit review --accept`: the record of a widening that is intended.
import { type Project, RemitError, type Review } from '../../index.js';
import { gitLine } from '../../node/git.js';
import type { Checkout } from './checkout.js';
import { acceptanceRecord } from './review-markdown.js';
import { save } from './save.js';

/** Writes the file that accepts a review, if one can and none does yet. */
export async function accept(head: Checkout, base: Project, review: Review): Promise<void> {
  const { wider, acceptance, unacceptable } = review;
  if (!wider || unacceptable.length > 0) return;
  const refusal = (problem: string) => new RemitError('write-failed', `Nothing was accepted, because ${problem}.`);
  if (base.get(acceptance) !== undefined) {
    throw refusal(
      `the branch that this is compared with has \`${head.path(acceptance)}\` from an earlier change. Delete it there first, in a change of its own`,
    );
  }
  if (head.project.get(acceptance) !== undefined) return;
  if (await gitLine(head.root, ['check-ignore', '--', acceptance])) {
    throw refusal(`git ignores \`${head.path(acceptance)}\`, so no reviewer would see it. Change \`.gitignore\``);
  }
  await save(head, { ...head.project.files(), [acceptance]: acceptanceRecord(review) });
}
