// What a review says, whether as text or as Markdown.
import type { Direction, Harness, Review, ReviewChange } from '../../index.js';
import type { Checkout } from './checkout.js';
import { failing, rulesVerdict } from './rules-text.js';

/** In the order that a reviewer should read them. */
export const DIRECTIONS: { direction: Direction; title: string; colour: 'red' | 'magenta' | 'green' | 'reset' }[] = [
  { direction: 'wider', title: 'Wider', colour: 'red' },
  { direction: 'unknown', title: 'Not decided, so counted as wider', colour: 'magenta' },
  { direction: 'narrower', title: 'Narrower', colour: 'green' },
  { direction: 'neutral', title: 'No change to access', colour: 'reset' },
];

export interface Compared extends Review {
  /** The commit or ref that the working tree was compared with. */
  base: string;
  /** The branch that `base` is the merge base with, if it was not named. */
  defaultBranch?: string;
  /** The one harness that was asked about. */
  harness?: Harness;
}

const HARNESS_NAMES: Record<Harness, string> = { pi: 'pi', opencode: 'OpenCode' };
/** A pull request's comment has room for only so much. */
const MOST_FILES = 100;

export function comparedWith({ base, defaultBranch, harness }: Compared): string {
  const only = harness ? `, on ${HARNESS_NAMES[harness]} alone` : '';
  return `Compared with ${defaultBranch ? 'the merge base with ' : ''}\`${defaultBranch ?? base}\`${only}.`;
}

function widening({ wider, changes, accepted }: Review): string {
  if (!wider) return 'No agent gains anything by this change.';
  const verb = changes.some(({ direction }) => direction === 'wider') ? 'widens' : 'may widen';
  return `This change ${verb} what agents may do${accepted ? ', and that is accepted' : ''}.`;
}

export function headline(review: Review): string {
  const failsRules = failing(review.rules).length > 0 && !review.accepted;
  return failsRules ? `${rulesVerdict(review.rules)} ${widening(review)}` : widening(review);
}

/** What it takes to pass, or the record that lets it. */
export function nextStep(checkout: Checkout, review: Compared): string[] {
  const { wider, accepted, acceptance, unacceptable, defaultBranch, base, harness } = review;
  const record = `\`${checkout.path(acceptance)}\``;
  if (unacceptable.length > 0)
    return ['A rule that fails cannot be accepted. Mend the project, or edit the rule in `remit.yaml`.'];
  if (!wider) return [];
  if (accepted) return [`The record of that is ${record}, which is part of the change.`];
  const command = ['remit review', defaultBranch ? [] : base, harness ? `--harness ${harness}` : [], '--accept']
    .flat()
    .join(' ');
  return [`If that is intended, run \`${command}\` and commit the file that it writes.`];
}

/** A call whose verdict changes, and the two verdicts. */
export function exampleOf({ example, call }: ReviewChange) {
  if (call) {
    const args = Object.keys(call.args).length > 0 ? ` ${JSON.stringify(call.args)}` : '';
    return { ...call, text: `${call.connector}.${call.tool}${args}`, context: ` (${call.risk})` };
  }
  if (!example) return undefined;
  const { tool, input, directory, parent, subagent } = example;
  const circumstances = [
    directory && `in \`${directory}\``,
    parent && `under \`${parent}\``,
    subagent && `by \`${subagent}\``,
  ];
  const context = circumstances.map((words) => (words ? ` ${words}` : '')).join('');
  return { ...example, text: input === '' ? tool : `${tool}: ${input}`, context };
}

/** The line that causes it. A change to whole files names them instead. */
export function placeOf(checkout: Checkout, { file, range, files }: ReviewChange): string | undefined {
  return files ? undefined : file && range && checkout.place({ file, range });
}

export function onlyOn({ harness }: ReviewChange): string {
  return harness ? `on ${HARNESS_NAMES[harness]}` : '';
}

/** Its files, if its message has no room for them all, and what to say of those that this has no room for either. */
export function filesOf(
  checkout: Checkout,
  { files = [], message }: ReviewChange,
): { paths: string[]; rest: string[] } {
  const isNamed = (file: string) => message.includes(`\`${file}\``);
  const paths = files.every(isNamed) ? [] : files.slice(0, MOST_FILES).map((file) => checkout.path(file));
  const more = files.length - MOST_FILES;
  return { paths, rest: more > 0 ? [`and ${more} more, which \`--json\` lists`] : [] };
}

export function requirement({ requires }: Review): string {
  const names = ['project.gitops.merge', ...requires].map((name) => `\`${name}\``);
  return `Merging it needs ${names.join(', ')}.`;
}
