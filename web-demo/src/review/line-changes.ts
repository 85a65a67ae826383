export interface LineChange {
  isAdded: boolean;
  /** In the text that has the line. */
  number: number;
  text: string;
}

/** Past this many pairs of lines, all that lies between the common ends counts as replaced. */
const MOST_PAIRS = 1_000_000;

/** The lines outside a longest common subsequence of two texts. */
export function lineChanges(before: string | undefined, after: string | undefined): LineChange[] {
  const [old, next] = [before?.split(/\r?\n/) ?? [], after?.split(/\r?\n/) ?? []];
  while (old.length > 0 && old.at(-1) === next.at(-1)) {
    old.pop();
    next.pop();
  }
  let start = 0;
  while (start < old.length && old[start] === next[start]) start += 1;
  const shared = sharedLengths(old.slice(start), next.slice(start));

  const changes: LineChange[] = [];
  for (let [i, j] = [start, start]; i < old.length || j < next.length; ) {
    const [removed, added] = [old[i], next[j]];
    const removesFirst = shared(i + 1 - start, j - start) >= shared(i - start, j + 1 - start);
    if (removed === added) [i, j] = [i + 1, j + 1];
    else if (removed !== undefined && removesFirst) changes.push({ isAdded: false, number: ++i, text: removed });
    else changes.push({ isAdded: true, number: ++j, text: added as string });
  }
  return changes;
}

/** How many lines the two lists can have in common, from any place in each. */
function sharedLengths(old: string[], next: string[]): (i: number, j: number) => number {
  if (old.length * next.length > MOST_PAIRS) return () => 0;
  const table = new Uint32Array(old.length * next.length);
  const at = (i: number, j: number) => (j < next.length ? (table[i * next.length + j] ?? 0) : 0);
  for (let i = old.length - 1; i >= 0; i -= 1) {
    for (let j = next.length - 1; j >= 0; j -= 1) {
      table[i * next.length + j] = old[i] === next[j] ? at(i + 1, j + 1) + 1 : Math.max(at(i + 1, j), at(i, j + 1));
    }
  }
  return at;
}
