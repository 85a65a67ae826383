// All text output passes through here, so nothing that a project's files hold can drive the terminal.
import { styleText } from 'node:util';

type Style = Parameters<typeof styleText>[0];

/** A line, or a part of one. */
export type Text = string | { style: Style; text: Text } | Text[];

export const styled = (style: Style, text: Text): Text => ({ style, text });
export const bold = (text: Text): Text => styled('bold', text);
export const dim = (text: Text): Text => styled('dim', text);

/** Control characters, and the invisible ones that reorder or hide text. */
const UNPRINTABLE = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}\u200b\ufeff]/gu;
const SHORT_ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

function escaped(character: string): string {
  return SHORT_ESCAPES[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** `text` with an escape, as JSON writes it, for each character that is not safe to show. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, escaped);
}

const WIDE = /[\p{Emoji_Presentation}\p{sc=Han}\p{sc=Hangul}\u3000-\u30ff\uff01-\uff60]/gu;
const ZERO_WIDTH = /[\p{Mn}\p{Cf}]/gu;

/** The columns that `text` takes in a terminal. */
export function widthOf(text: Text): number {
  return [...render(text, false).replace(ZERO_WIDTH, '').replace(WIDE, '  ')].length;
}

function render(text: Text, isStyled: boolean): string {
  if (typeof text === 'string') return printable(text);
  if (Array.isArray(text)) return text.map((part) => render(part, isStyled)).join('');
  const inner = render(text.text, isStyled);
  return isStyled ? styleText(text.style, inner, { stream: process.stdout }) : inner;
}

export function print(lines: Text[]): void {
  process.stdout.write(lines.map((line) => `${render(line, true).trimEnd()}\n`).join(''));
}

/** One line of JSON. */
export function printJson(value: unknown): void {
  print([JSON.stringify(value)]);
}

/** A message, with what it quotes in backticks coloured. */
export function prose(message: string): Text {
  return message.split(/(`[^`]*`)/).map((part, index) => (index % 2 === 1 ? styled('cyan', part) : part));
}

export function indent(lines: Text[], by = 2): Text[] {
  return lines.map((line) => [' '.repeat(by), line]);
}

/** The blocks that have any lines, with a blank line between them. */
export function paragraphs(blocks: Text[][]): Text[] {
  return blocks.filter((lines) => lines.length > 0).flatMap((lines, index) => (index === 0 ? lines : ['', ...lines]));
}

/** A titled block, or nothing if it has no lines. */
export function section(title: Text, lines: Text[]): Text[] {
  return lines.length > 0 ? [bold(title), ...indent(lines)] : [];
}

/** Rows with their cells in columns. */
export function table(rows: Text[][]): Text[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, widthOf(cell));
  }
  const gap = (cell: Text, column: number) => ' '.repeat(widths[column] ? widths[column] - widthOf(cell) + 2 : 0);
  return rows.map((row) => row.map((cell, column) => [cell, gap(cell, column)]));
}

/** Names with commas between them, on as many lines as they need. */
function wrapList(names: readonly string[], width: number): string[] {
  const lines: string[] = [];
  for (const [index, name] of names.entries()) {
    const word = index < names.length - 1 ? `${name},` : name;
    const last = lines.at(-1);
    if (last !== undefined && last.length + word.length < width) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines;
}

/** A label, and the names beside it. */
export type Row = [label: Text, names: readonly string[]];

/** Rows in two columns. One with no names is left out. */
export function labelled(rows: Row[]): Text[] {
  return table(
    rows.flatMap(([label, names]) => wrapList(names, 72).map((line, at) => [at === 0 ? dim(label) : '', line])),
  );
}

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? '' : 's'}`;
}
