import { RemitError } from '../error.js';
import { checkOffset, checkPath, checkRecord, checkString, invalidArgument } from './arguments.js';
import { type Content, contentsOf, filesOf } from './content-ids.js';
import type { Edit, Files } from './types.js';

/**
 * The files with `edits` made, as a new object. Every offset refers to the text as it was, and insertions at one place
 * keep their order. An edit at 0 to a file that does not exist makes it.
 */
export function applyEdits(files: Readonly<Files>, edits: readonly Edit[]): Files {
  checkRecord(files, 'files');
  return filesOf(editContents(contentsOf(files), edits));
}

/** Changes `contents`, and returns it. An edited file loses its id, and stays the link that it was. */
export function editContents(contents: Map<string, Content>, edits: readonly Edit[]): Map<string, Content> {
  for (const [path, text] of editedTexts((path) => contents.get(path)?.text, edits)) {
    contents.set(path, { text, link: contents.get(path)?.link });
  }
  return contents;
}

/** The path and the new text of each file that is edited. */
export function editedTexts(
  textOf: (path: string) => string | null | undefined,
  edits: readonly Edit[],
): [string, string][] {
  if (!Array.isArray(edits)) throw invalidArgument('edits', 'an array', edits);
  const byFile = new Map<string, Edit[]>();
  for (const edit of edits) {
    checkRecord(edit, 'edit');
    checkPath(edit.file, 'edit.file');
    const earlier = byFile.get(edit.file);
    if (earlier) earlier.push(edit);
    else byFile.set(edit.file, [edit]);
  }
  return [...byFile].map(([path, edits]) => {
    const text = textOf(path);
    if (text === null) throw new RemitError('not-loaded', `\`${path}\` cannot be edited: it is not loaded.`);
    return [path, editText(path, text ?? '', edits)];
  });
}

function editText(path: string, text: string, edits: Edit[]): string {
  for (const edit of edits) {
    checkOffset(edit.end, 'edit.end', text.length);
    checkOffset(edit.start, 'edit.start', edit.end);
    checkString(edit.text, 'edit.text');
  }
  let result = '';
  let copied = 0;
  for (const edit of edits.sort((a, b) => a.start - b.start || a.end - b.end)) {
    if (edit.start < copied) {
      throw new RemitError('overlapping-edits', `Two edits to \`${path}\` overlap at offset ${edit.start}.`);
    }
    result += text.slice(copied, edit.start) + edit.text;
    copied = edit.end;
  }
  return result + text.slice(copied);
}
