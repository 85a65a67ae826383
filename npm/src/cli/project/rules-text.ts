// Team rules and who breaks them, as text and as Markdown.
import type { Holder, RuleResult } from '../../index.js';
import type { Checkout } from './checkout.js';
import { frame } from './frame.js';
import { code, markdown } from './markdown.js';
import { bold, count, dim, indent, prose, styled, type Text } from './terminal.js';

const COLOURS = { holds: 'green', broken: 'red', unknown: 'magenta' } as const;

export const failing = (rules: RuleResult[]): RuleResult[] => rules.filter(({ status }) => status !== 'holds');

/** Such as "1 team rule is broken, and 2 cannot be proved." */
export function rulesVerdict(rules: RuleResult[]): string {
  const broken = rules.filter(({ status }) => status === 'broken').length;
  const unknown = failing(rules).length - broken;
  const areBroken = `${count(broken, 'team rule')} ${broken === 1 ? 'is' : 'are'} broken`;
  if (broken > 0) return `${areBroken}${unknown > 0 ? `, and ${unknown} cannot be proved` : ''}.`;
  if (unknown > 0) return `${count(unknown, 'team rule')} cannot be proved.`;
  return rules.length === 1 ? 'The team rule holds.' : `All ${rules.length} team rules hold.`;
}

/** A connector call's message leaves out what makes it get its verdict. */
export function holderMessage({ message, call }: Holder): string {
  if (!call || Object.keys(call.args).length === 0) return message;
  return `${message} Its arguments are \`${JSON.stringify(call.args)}\`.`;
}

export function ruleText(
  checkout: Checkout,
  { name, status, why, violations, notes, file, range }: RuleResult,
): Text[] {
  const coloured = (text: Text) => styled(COLOURS[status], text);
  const holderText = (holder: Holder): Text[] => [
    prose(holderMessage(holder)),
    ...(holder.file && holder.range ? frame(checkout, { file: holder.file, range: holder.range }, coloured) : []),
    ...(holder.fix ? [[dim('     = '), styled('green', 'fix: '), prose(holder.fix.title)]] : []),
  ];
  const isAtFault = status === 'unknown' && violations.length === 0 && file && range;
  return [
    [bold(coloured(status.padEnd(8))), bold(name), why && status !== 'holds' ? [': ', why] : ''],
    ...indent([
      ...violations.flatMap(holderText),
      ...notes.map((note) => (isAtFault ? prose(note) : [dim('note: '), prose(note)])),
      ...(isAtFault ? frame(checkout, { file, range }, coloured) : []),
    ]),
  ];
}

export function ruleMarkdown(checkout: Checkout, { name, status, why, violations, notes }: RuleResult): string[] {
  const place = ({ file, range }: Holder) => (file && range ? ` (${code(checkout.place({ file, range }))})` : '');
  const details = [
    ...violations.map((holder) => markdown(holderMessage(holder)) + place(holder)),
    ...notes.map(markdown),
  ];
  return [
    `- ${code(name)} **${status === 'broken' ? 'is broken' : 'cannot be proved'}**. ${markdown(why ?? '')}`,
    ...details.map((detail) => `  - ${detail}`),
  ];
}
