import { EditorState } from '@codemirror/state';

/** Converts between offsets in a file and positions in an editor, which counts a CRLF as one character. */
export class Offsets {
  /** The offset of each CRLF. */
  readonly #breaks: number[];

  constructor(text: string, state: EditorState) {
    const keepsReturns = state.facet(EditorState.lineSeparator) === '\n';
    this.#breaks = keepsReturns ? [] : Array.from(text.matchAll(/\r\n/g), (match) => match.index);
  }

  toEditor(offset: number): number {
    return offset - this.#count((at) => at < offset);
  }

  toFile(position: number): number {
    return position + this.#count((at, earlier) => at - earlier < position);
  }

  /** How many breaks come before a place, by binary search. */
  #count(isBefore: (at: number, earlier: number) => boolean): number {
    let [low, high] = [0, this.#breaks.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (isBefore(this.#breaks[middle] as number, middle)) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
