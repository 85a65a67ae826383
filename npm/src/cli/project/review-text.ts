// A review, as text and as Markdown.
import type { Direction, Harness, Review, ReviewChange, Verdict } from '../../index.js';
import { inColourOf, verdictText } from './answers.js';
import type { Checkout } from './checkout.js';
import { code, markdown } from './markdown.js';
import { bold, dim, indent, paragraphs, prose, section, styled, type Text } from './terminal.js';

/** In the order that a reviewer should read them. */
const DIRECTIONS: { direction: Direction; title: string; colour: 'red' | 'magenta' | 'green' | 'reset' }[] = [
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

function comparedWith({ base, defaultBranch, harness }: Compared): string {
  const only = harness ? `, on ${HARNESS_NAMES[harness]} alone` : '';
  return `Compared with ${defaultBranch ? 'the merge base with ' : ''}\`${defaultBranch ?? base}\`${only}.`;
}

function headline({ wider, changes }: Review): string {
  if (changes.some(({ direction }) => direction === 'wider')) return 'This change widens what agents may do.';
  return wider ? 'This change may widen what agents may do.' : 'No agent gains anything by this change.';
}

/** A call whose verdict changes, and the two verdicts. */
function exampleOf({ example, call }: ReviewChange) {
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
function placeOf(checkout: Checkout, { file, range, files }: ReviewChange): string | undefined {
  return files ? undefined : file && range && checkout.place({ file, range });
}

function onlyOn({ harness }: ReviewChange): string {
  return harness ? `on ${HARNESS_NAMES[harness]}` : '';
}

/** Its files, if its message has no room for them all, and what to say of those that this has no room for either. */
function filesOf(checkout: Checkout, { files = [], message }: ReviewChange): { paths: string[]; rest: string[] } {
  const isNamed = (file: string) => message.includes(`\`${file}\``);
  const paths = files.every(isNamed) ? [] : files.slice(0, MOST_FILES).map((file) => checkout.path(file));
  const more = files.length - MOST_FILES;
  return { paths, rest: more > 0 ? [`and ${more} more, which \`--json\` lists`] : [] };
}

function requirement({ requires }: Review): string {
  const names = ['project.gitops.merge', ...requires].map((name) => `\`${name}\``);
  return `Merging it needs ${names.join(', ')}.`;
}

/** Changes under a heading for each direction. */
export function changesText(checkout: Checkout, changes: ReviewChange[]): Text[] {
  const changeText = (change: ReviewChange): Text[] => {
    const [example, place] = [exampleOf(change), placeOf(checkout, change)];
    const { paths, rest } = filesOf(checkout, change);
    const details = [...(place ? [place] : []), ...paths, ...rest].map(dim);
    if (example) {
      const { text, context, before, after } = example;
      details.unshift([dim('such as '), text, prose(context), '  ', inColourOf(before), ' -> ', inColourOf(after)]);
    }
    const { agent = '', harness, message } = change;
    const subject = [bold(agent), agent && harness ? ' ' : '', onlyOn(change), agent || harness ? ': ' : ''];
    return [[subject, prose(message)], ...indent(details)];
  };
  const sections = DIRECTIONS.map(({ direction, title, colour }) =>
    section(styled(colour, title), changes.filter((change) => change.direction === direction).flatMap(changeText)),
  );
  return paragraphs(sections);
}

export function reviewText(checkout: Checkout, review: Compared): Text[] {
  // The verdict's source is in the base, whose text is not the one on disk.
  const merge = review.merge ? verdictText(checkout, { ...review.merge, source: undefined }) : [];
  return paragraphs([
    [prose(comparedWith(review))],
    changesText(checkout, review.changes),
    [bold(headline(review)), prose(requirement(review))],
    section('May they merge it?', merge),
  ]);
}

export function reviewMarkdown(checkout: Checkout, review: Compared): Text[] {
  const item = (change: ReviewChange): string[] => {
    const [example, place] = [exampleOf(change), placeOf(checkout, change)];
    const subject = `${change.agent === undefined ? 'Project' : code(change.agent)} ${onlyOn(change)}`.trim();
    const { paths, rest } = filesOf(checkout, change);
    const details = [...paths.map(code), ...rest];
    if (example) {
      details.unshift(
        `Such as ${code(example.text)}${markdown(example.context)}: ${example.before} → **${example.after}**`,
      );
    }
    const line = `- ${subject}: ${markdown(change.message)}${place ? ` (${code(place)})` : ''}`;
    return [line, ...details.map((detail) => `  - ${detail}`)];
  };
  const sections = DIRECTIONS.map(({ direction, title }) => {
    const items = review.changes.filter((change) => change.direction === direction).flatMap(item);
    return items.length > 0 ? [`#### ${title}`, '', ...items] : [];
  });
  return paragraphs([
    [`### ${headline(review)}`],
    ...sections,
    [comparedWith(review), requirement(review)].map(markdown),
    review.merge ? mergeMarkdown(review.merge) : [],
  ]);
}

function mergeMarkdown({ allowed, certain, message, code: refusal, remedy, notes }: Verdict): string[] {
  const verdict = `**The merge is ${allowed ? 'allowed' : 'refused'}${certain ? '' : ' (not certain)'}.**`;
  const sentences = [message, refusal && `Kortix answers \`${refusal}\`.`, remedy, ...notes];
  return [[verdict, ...sentences.flatMap((sentence) => (sentence ? markdown(sentence) : []))].join(' ')];
}
