import type { TextDocument } from 'vscode-languageserver-textdocument';

export const BYTE_ORDER_MARK = '\uFEFF';

/** A file that is open in the editor. Its text counts in place of the disk's. */
export interface Buffer {
  document: TextDocument;
  /** Most editors keep a file's byte order mark out of the text that they send, and write it back on saving. */
  showsMark: boolean;
}

/** By absolute path. */
export type Buffers = ReadonlyMap<string, Buffer>;

/** What a file that held `earlier` would hold if the buffer were saved. Some diagnostics are about its mark. */
export function textIfSaved({ document, showsMark }: Buffer, earlier: string): string {
  const text = document.getText();
  return earlier.startsWith(BYTE_ORDER_MARK) && !showsMark ? BYTE_ORDER_MARK + text : text;
}
