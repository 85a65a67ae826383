import type { Location } from '../../index.js';
import type { Checkout } from './checkout.js';
import { dim, type Text, widthOf } from './terminal.js';

/** How much of a long line is shown on each side of where the range starts. */
const BEFORE = 80;
const AFTER = 120;

/** Where a range is, and its first line with the range underlined. `mark` styles the underline. */
export function frame(checkout: Checkout, location: Location, mark: (underline: string) => Text): Text[] {
  const { start, end } = location.range;
  const text = checkout.project.get(location.file) ?? '';
  const lineStart = start.offset - (start.column - 1);
  const from = Math.max(lineStart, start.offset - BEFORE);
  const before = (from > lineStart ? '…' : '') + text.slice(from, start.offset);
  const [rest = ''] = text.slice(start.offset, start.offset + AFTER).split(/\r?\n/, 1);
  const marked = rest.slice(0, end.offset - start.offset);
  const number = String(start.line).padStart(4);
  const gutter = ' '.repeat(number.length);
  const underline = '^'.repeat(Math.max(1, widthOf(shown(marked))));
  return [
    [dim(`${gutter}--> `), checkout.place(location)],
    [dim(`${number} | `), shown(before + rest), rest.length === AFTER ? '…' : ''],
    [dim(`${gutter} | `), ' '.repeat(widthOf(shown(before))), mark(underline)],
  ];
}

function shown(text: string): string {
  return text.replace(/^\ufeff/, '').replaceAll('\t', '    ');
}
