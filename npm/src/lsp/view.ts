import { pathToFileURL } from 'node:url';
import type { Position, Range, TextEdit } from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { Edit, Range as FileRange } from '../index.js';
import { type Buffer, BYTE_ORDER_MARK } from './buffers.js';

/** A project's file as the editor shows it. It turns the project's offsets into the editor's positions, and back. */
export class View {
  readonly uri: string;
  /** `null` unless the file is open. */
  readonly version: number | null;
  readonly #document: TextDocument;
  /** The length of a byte order mark that the editor does not show. */
  readonly #hidden: number;

  constructor(path: string, text: string, buffer: Buffer | undefined) {
    this.uri = buffer?.document.uri ?? pathToFileURL(path).href;
    this.version = buffer?.document.version ?? null;
    this.#hidden = text.startsWith(BYTE_ORDER_MARK) && !buffer?.showsMark ? 1 : 0;
    this.#document = TextDocument.create(this.uri, '', 0, text.slice(this.#hidden));
  }

  offsetAt(position: Position): number {
    return this.#document.offsetAt(position) + this.#hidden;
  }

  between(start: number, end: number): Range {
    const positionAt = (offset: number) => this.#document.positionAt(offset - this.#hidden);
    return { start: positionAt(start), end: positionAt(end) };
  }

  range({ start, end }: FileRange): Range {
    return this.between(start.offset, end.offset);
  }

  /** No edit can reach a hidden mark, so that stays. An edit that would only remove it gives nothing. */
  edit({ start, end, text }: Edit): TextEdit | undefined {
    const reachesMark = start < this.#hidden;
    const newText = reachesMark && text.startsWith(BYTE_ORDER_MARK) ? text.slice(1) : text;
    return end <= this.#hidden && newText === '' ? undefined : { range: this.between(start, end), newText };
  }
}
