// A review as a pull request's comment, and as the record of its acceptance.
import type { Review, ReviewChange, Verdict } from '../../index.js';
import type { Checkout } from './checkout.js';
import { code, markdown } from './markdown.js';
import {
  type Compared,
  comparedWith,
  DIRECTIONS,
  exampleOf,
  filesOf,
  headline,
  nextStep,
  onlyOn,
  placeOf,
  requirement,
} from './review-words.js';
import { failing, ruleMarkdown } from './rules-text.js';
import { printable } from './terminal.js';

/** GitHub refuses a comment of more than 65,536 characters. This leaves room for a bot's own lines. */
const MOST_BYTES = 64_000;

function item(change: ReviewChange, place: string | undefined, files: string[]): string[] {
  const example = exampleOf(change);
  const subject = `${change.agent === undefined ? 'Project' : code(change.agent)} ${onlyOn(change)}`.trim();
  const call =
    example && `Such as ${code(example.text)}${markdown(example.context)}: ${example.before} → **${example.after}**`;
  const line = `- ${subject}: ${markdown(change.message)}${place ? ` (${code(place)})` : ''}`;
  return [line, ...[call ?? [], files].flat().map((detail) => `  - ${detail}`)];
}

function titled(title: string, items: string[]): string[] {
  return items.length > 0 ? ['', `#### ${title}`, '', ...items] : [];
}

const sizeOf = (line: string): number => Buffer.byteLength(printable(line)) + 1;

/** As many of the first lines as fit in `room`. A line is never cut, since that could turn its code into markup. */
function within(room: number, lines: string[]): string[] {
  let left = room;
  const cut = lines.findIndex((line) => {
    left -= sizeOf(line);
    return left < 0;
  });
  return cut < 0
    ? lines
    : [
        ...lines.slice(0, cut),
        '',
        `**${lines.length - cut} more lines do not fit here.** \`remit review\` prints them all.`,
      ];
}

export function reviewMarkdown(checkout: Checkout, review: Compared): string[] {
  const changeItem = (change: ReviewChange) => {
    const { paths, rest } = filesOf(checkout, change);
    return item(change, placeOf(checkout, change), [...paths.map(code), ...rest]);
  };
  const body = [
    ...titled(
      'Team rules',
      failing(review.rules).flatMap((rule) => ruleMarkdown(checkout, rule)),
    ),
    ...DIRECTIONS.flatMap(({ direction, title }) =>
      titled(title, review.changes.filter((change) => change.direction === direction).flatMap(changeItem)),
    ),
  ];
  const closing = [...nextStep(checkout, review), comparedWith(review), requirement(review)].map(markdown);
  const end = within(MOST_BYTES / 8, ['', ...closing, ...(review.merge ? ['', mergeMarkdown(review.merge)] : [])]);
  const room = end.reduce((room, line) => room - sizeOf(line), MOST_BYTES);
  return [`### ${headline(review)}`, ...within(room, body), ...end];
}

function mergeMarkdown({ allowed, certain, message, code: refusal, remedy, notes }: Verdict): string {
  const verdict = `**The merge is ${allowed ? 'allowed' : 'refused'}${certain ? '' : ' (not certain)'}.**`;
  const sentences = [message, refusal && `Kortix answers \`${refusal}\`.`, remedy, ...notes];
  return [verdict, ...sentences.flatMap((sentence) => (sentence ? markdown(sentence) : []))].join(' ');
}

/** It gives no lines' numbers, which would soon be wrong. */
export function acceptanceRecord({ changes }: Review): string {
  const counted = changes.filter(({ direction }) => direction === 'wider' || direction === 'unknown');
  const unnamed = ({ files = [], message }: ReviewChange) => files.filter((file) => !message.includes(`\`${file}\``));
  const items = counted.flatMap((change) => item(change, undefined, unnamed(change).map(code)));
  const lines = [
    '# An accepted widening',
    '',
    'Whoever approves this file agrees to these changes, and to no others.',
    '',
    ...items,
  ];
  return lines.map((line) => `${printable(line)}\n`).join('');
}
