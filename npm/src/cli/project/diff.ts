import { applyEdits, type Edit } from '../../index.js';
import type { Checkout } from './checkout.js';
import { bold, dim, paragraphs, styled, type Text } from './terminal.js';

/** For each edited file, its lines from the first that changes to the last. */
export function diffText(checkout: Checkout, edits: Edit[]): Text[] {
  const before = checkout.project.files();
  const after = applyEdits(before, edits);
  const files = [...new Set(edits.map(({ file }) => file))];
  return paragraphs(files.map((file) => hunk(checkout.path(file), linesOf(before[file]), linesOf(after[file]))));
}

function linesOf(text: string | null | undefined): string[] {
  return text ? text.replace(/^\ufeff|\r?\n$/g, '').split(/\r?\n/) : [];
}

function hunk(path: string, before: string[], after: string[]): Text[] {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head += 1;
  let tail = 0;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail += 1;
  return [
    [bold(path), dim(`:${head + 1}`)],
    ...marked(before.slice(head, before.length - tail), after.slice(head, after.length - tail)),
  ];
}

/** Not always the shortest diff, but found in one pass. */
function marked(before: string[], after: string[]): Text[] {
  const lastPlace = new Map(after.map((line, at) => [line, at]));
  const lines: Text[] = [];
  let next = 0;
  const addUntil = (line?: string) => {
    for (; next < after.length && after[next] !== line; next += 1) lines.push(styled('green', `+ ${after[next]}`));
  };
  for (const line of before) {
    if ((lastPlace.get(line) ?? -1) < next) lines.push(styled('red', `- ${line}`));
    else {
      addUntil(line);
      lines.push(`  ${line}`);
      next += 1;
    }
  }
  addUntil();
  return lines;
}
