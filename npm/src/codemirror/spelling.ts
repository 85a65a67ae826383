import { type ChangeSet, EditorState, type Text } from '@codemirror/state';

/** A document, with what an editor does not keep: how the file ends each line. */
export interface Spelling {
  doc: Text;
  ends: readonly string[];
  /** What a new line gets. It outlasts the file's last line end. */
  newEnd: string;
}

/** The spelling of `text`, which must be the state's document but for its line ends. */
export function spellingOf(text: string, state: EditorState): Spelling {
  const separator = state.facet(EditorState.lineSeparator);
  const ends = separator ? Array<string>(state.doc.lines - 1).fill(separator) : (text.match(/\r\n?|\n/g) ?? []);
  return { doc: state.doc, ends, newEnd: ends.some((end) => end === '\r\n') ? '\r\n' : state.lineBreak };
}

export function textOf({ doc, ends }: Spelling): string {
  let text = '';
  let index = 0;
  for (const line of doc.iterLines()) {
    // A lone CR and the LF of an empty line after it would read as one line end.
    const joins = line === '' && ends[index] === '\n' && ends[index - 1] === '\r';
    text += line + (joins ? '\r\n' : (ends[index] ?? ''));
    index += 1;
  }
  return text;
}

/** The spelling after changes that lead to `next`. The line ends that they do not touch stay as they were. */
export function edited({ doc, ends, newEnd }: Spelling, changes: ChangeSet, next: Text): Spelling {
  const parts: (readonly string[])[] = [];
  let copied = 0;
  changes.iterChanges((from, to, _fromAfter, _toAfter, inserted) => {
    const [first, last] = [doc.lineAt(from).number - 1, doc.lineAt(to).number - 1];
    if (first === last && inserted.lines === 1) return;
    parts.push(ends.slice(copied, first), Array<string>(inserted.lines - 1).fill(newEnd));
    copied = last;
  });
  return { doc: next, ends: parts.length === 0 ? ends : [...parts, ends.slice(copied)].flat(), newEnd };
}
