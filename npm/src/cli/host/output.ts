export function printJson(value: unknown): void {
  console.log(JSON.stringify(value, null, 2));
}

/** Other people's text as one line that cannot steer the terminal. */
export function printable(text: unknown): string {
  return String(text).replace(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]+/gu, ' ');
}

/** Rows in aligned columns. */
export function table(rows: unknown[][], indent = ''): string {
  const cells = rows.map((row) => row.map((cell) => printable(cell ?? '-')));
  const widths = (cells[0] ?? []).map((_, column) => Math.max(...cells.map((row) => row[column]?.length ?? 0)));
  const line = (row: string[]) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ');
  return cells.map((row) => indent + line(row).trimEnd()).join('\n');
}

export function count(number: number, one: string, many = `${one}s`): string {
  return `${number} ${number === 1 ? one : many}`;
}
