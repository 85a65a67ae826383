import type { Command } from 'commander';
import { type Actor, type Ceiling, type Harness, type Project, type Role, review } from '../../index.js';
import { listProject } from '../../node/read-project.js';
import { accept } from './accept.js';
import { annotations } from './annotations.js';
import { mergeBase } from './base-ref.js';
import { loadCalls } from './call-log.js';
import { Checkout } from './checkout.js';
import { fail } from './failure.js';
import { reviewFindings } from './findings.js';
import {
  ceilingOption,
  formatOption,
  oneHarnessOption,
  type ProjectFlags,
  projectCommand,
  roleOption,
} from './flags.js';
import { hinderedCalls, hinderedMarkdown, hinderedText } from './review-calls.js';
import { reviewMarkdown } from './review-markdown.js';
import { reviewText } from './review-text.js';
import { type Compared, headline, nextStep } from './review-words.js';
import { printSarif } from './sarif.js';
import { editing } from './save.js';
import { paragraphs, print, printJson } from './terminal.js';

interface Flags extends ProjectFlags {
  format: 'text' | 'json' | 'markdown' | 'github' | 'sarif';
  harness?: Harness;
  as?: string;
  ceiling?: Ceiling;
  role?: Role;
  failOnWider?: boolean;
  accept?: boolean;
  calls?: string[];
}

export function addReview(program: Command): void {
  const description =
    'say what the working tree newly allows, against a git ref or the merge base with the default branch';
  projectCommand(program, 'review [base-ref]', description)
    .addOption(formatOption('markdown', 'github', 'sarif'))
    .addOption(oneHarnessOption())
    .option('--as <agent>', 'also say whether this agent may merge it')
    .addOption(ceilingOption())
    .addOption(roleOption('also say whether a person with this role may merge it'))
    .option(
      '--fail-on-wider',
      "exit 1 unless no agent gains anything and the team's rules hold, or the change is accepted",
    )
    .option('--accept', 'write the file that accepts this widening, to commit with it')
    .option('--calls <files...>', 'also say which calls of these exported sessions it newly refuses or asks about')
    .action(reviewChange);
}

async function reviewChange(ref: string | undefined, flags: Flags): Promise<void> {
  // Deleting the manifest lifts every limit, so that too is a change to review.
  const open = () => Checkout.openForReview(flags);
  if (flags.accept) await editing(open, async (head) => accept(head, ...(await compare(head, ref, flags))));
  const head = await open();
  const [base, answer] = await compare(head, ref, flags);
  const calls = flags.calls && hinderedCalls(base, head.project, await loadCalls(flags.calls), flags.harness);

  const [format, findings] = [flags.json ? 'json' : flags.format, reviewFindings(head, answer)];
  if (format === 'json') printJson({ ...answer, calls });
  else if (format === 'sarif') await printSarif(head, 'review', findings);
  else if (format === 'markdown')
    print(paragraphs([reviewMarkdown(head, answer), calls ? hinderedMarkdown(calls) : []]));
  else {
    const marks = format === 'github' ? annotations(head, findings) : [];
    print(paragraphs([marks, reviewText(head, answer), calls ? hinderedText(calls) : []]));
  }
  if ((flags.failOnWider || flags.accept) && !answer.passes) {
    fail(
      head,
      findings,
      [headline(answer), ...nextStep(head, answer)].join(' '),
      format !== 'text' && format !== 'github',
    );
  }
}

async function compare(head: Checkout, ref: string | undefined, flags: Flags): Promise<[base: Project, Compared]> {
  const compared = ref === undefined ? await mergeBase(head.root) : { base: ref };
  const manifest = flags.manifest === undefined ? undefined : head.project.manifestPath;
  const { project: base, load } = await listProject(head.root, { ref: compared.base, manifest, withIds: true });
  await load({ review: true });
  if (base.get(base.manifestPath) === undefined) head.requireManifest();
  const { harness } = flags;
  return [base, { ...compared, harness, ...review(base, head.project, { harness, actor: actorOf(flags) }) }];
}

function actorOf({ as, ceiling, role }: Flags): Actor | undefined {
  const person = role && { role };
  return as === undefined ? person : { agent: as, ceiling, person };
}
