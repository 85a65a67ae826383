import { structuredPatch } from 'diff';
import { applyEdits, type Edit, type Files } from '../../index.js';
import type { Checkout } from './checkout.js';
import { bold, dim, paragraphs, styled, type Text } from './terminal.js';

/** Past this many changed lines a file is shown as replaced whole, since the search grows with their square. */
const MOST_CHANGED_LINES = 2000;

export function changedFiles(before: Files, after: Files): string[] {
  return Object.keys({ ...after, ...before }).filter((file) => before[file] !== after[file]);
}

/** The lines that edits change. */
export function diffText(checkout: Checkout, edits: Edit[]): Text[] {
  return filesDiffText(checkout, applyEdits(checkout.project.files(), edits), 0);
}

/** The lines in which `after` differs from the project, each with `context` lines around it. */
export function filesDiffText(checkout: Checkout, after: Files, context = 2): Text[] {
  const before = checkout.project.files();
  return paragraphs(
    changedFiles(before, after).flatMap((file) => {
      const path = bold(checkout.path(file));
      if (after[file] === undefined) return [[[path, dim(' is deleted')]]];
      const hunks = hunksOf(linesOf(before[file]), linesOf(after[file]), context);
      return hunks.map(({ oldStart, lines }) => [[path, dim(`:${oldStart}`)], ...lines.map(marked)]);
    }),
  );
}

function linesOf(text: string | null | undefined): string[] {
  return text ? text.replace(/^\ufeff|\r?\n$/g, '').split(/\r?\n/) : [];
}

function hunksOf(before: string[], after: string[], context: number): { oldStart: number; lines: string[] }[] {
  const text = (lines: string[]) => lines.map((line) => `${line}\n`).join('');
  const patch = structuredPatch('', '', text(before), text(after), '', '', {
    context,
    maxEditLength: MOST_CHANGED_LINES,
  });
  return (
    patch?.hunks ?? [{ oldStart: 1, lines: [...before.map((line) => `-${line}`), ...after.map((line) => `+${line}`)] }]
  );
}

function marked(line: string): Text {
  const text = `${line[0]} ${line.slice(1)}`;
  return line.startsWith(' ') ? text : styled(line.startsWith('+') ? 'green' : 'red', text);
}
