import type { ReviewChange } from '../../index.js';
import { inColourOf, verdictText } from './answers.js';
import type { Checkout } from './checkout.js';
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
import { failing, ruleText } from './rules-text.js';
import { bold, dim, indent, paragraphs, prose, section, styled, type Text } from './terminal.js';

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
    section(
      'Team rules',
      failing(review.rules).flatMap((rule) => ruleText(checkout, rule)),
    ),
    changesText(checkout, review.changes),
    [bold(headline(review)), ...nextStep(checkout, review).map(prose), prose(requirement(review))],
    section('May they merge it?', merge),
  ]);
}
