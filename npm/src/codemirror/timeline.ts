// What an editor's state knows of its file. It is in the state, so that it stays with the undo history while no view
// shows the file.
import { type EditorState, type Extension, Facet, StateEffect, StateField, Transaction } from '@codemirror/state';
import type { Source } from './source.js';
import { edited, type Spelling, spellingOf } from './spelling.js';

/** Further back than this, undo still restores the text, and gives its lines the file's usual end. */
const MOST_KEPT = 5000;

export interface Timeline {
  source: Source;
  /** The document after each change, so that undo and redo can restore its line ends. */
  spellings: readonly Spelling[];
  index: number;
  /** The document is a version of this file, and not just what the editor held before the file came. */
  isOfFile: boolean;
  /** The file replaced another text. What the undo history holds from before then is not this file's. */
  wasLoaded: boolean;
}

/** The changes of this transaction bring the document up to the file, which has this text. */
export const textArrived = StateEffect.define<string>();

const shown = Facet.define<Source, Source>({ combine: ([source]) => source as Source });

export const timeline: StateField<Timeline> = StateField.define({ create: start, update });

export function keepTimeline(source: Source): Extension {
  return [shown.of(source), timeline];
}

export function presentOf({ spellings, index }: Timeline): Spelling {
  return spellings[index] as Spelling;
}

/** Whether a transaction is an edit of the file, made in this editor. */
export function editsFile(transaction: Transaction): boolean {
  const before = transaction.startState.field(timeline, false);
  if (!before || !transaction.docChanged || isTurned(before, transaction)) return false;
  return arrivedIn(transaction) === undefined && !isForeign(before, transaction);
}

function start(state: EditorState): Timeline {
  const source = state.facet(shown);
  const text = source.project.get(source.file);
  const isOfFile = typeof text === 'string' && state.toText(text).eq(state.doc);
  const spellings = [spellingOf(isOfFile ? text : state.sliceDoc(), state)];
  return { source, spellings, index: 0, isOfFile, wasLoaded: false };
}

function update(before: Timeline, transaction: Transaction): Timeline {
  const { state, changes, docChanged, newDoc } = transaction;
  if (isTurned(before, transaction)) return turned(before, transaction);

  const text = arrivedIn(transaction);
  if (text !== undefined) {
    const spelling = spellingOf(text, state);
    if (!before.isOfFile) return { ...before, spellings: [spelling], index: 0, isOfFile: true, wasLoaded: true };
    const isStep = docChanged && transaction.annotation(Transaction.addToHistory) !== false;
    return isStep ? extended(before, spelling) : replaced(before, spelling);
  }

  if (!docChanged) return before;
  const spelling = edited(presentOf(before), changes, newDoc);
  if (isForeign(before, transaction)) return replaced(before, spelling);
  return revisited(before, transaction) ?? { ...extended(before, spelling), isOfFile: true };
}

function arrivedIn({ effects }: Transaction): string | undefined {
  return effects.find((effect) => effect.is(textArrived))?.value;
}

function isTurned({ source }: Timeline, { state }: Transaction): boolean {
  const next = state.facet(shown);
  return next.project !== source.project || next.file !== source.file;
}

/** The history still holds if only the project is another, and has the same file. */
function turned(before: Timeline, { state, docChanged }: Transaction): Timeline {
  const next = start(state);
  const isSameFile = next.isOfFile && !docChanged && next.source.file === before.source.file;
  return isSameFile ? { ...replaced(before, presentOf(next)), source: next.source } : { ...next, wasLoaded: true };
}

/** An undo or redo that reaches past all that was done to this file. */
function isForeign({ spellings, index, wasLoaded }: Timeline, transaction: Transaction): boolean {
  const direction = directionOf(transaction);
  return wasLoaded && direction !== 0 && spellings[index + direction] === undefined;
}

function directionOf(transaction: Transaction): number {
  return Number(transaction.isUserEvent('redo')) - Number(transaction.isUserEvent('undo'));
}

/** One undo may take back many changes, so it goes to the nearest version that has its document. */
function revisited(before: Timeline, transaction: Transaction): Timeline | undefined {
  const direction = directionOf(transaction);
  const { newDoc } = transaction;
  for (let index = before.index + direction; direction !== 0; index += direction) {
    const doc = before.spellings[index]?.doc;
    if (!doc) break;
    if (doc.length === newDoc.length && doc.eq(newDoc)) return { ...before, index };
  }
  return undefined;
}

function extended(before: Timeline, spelling: Spelling): Timeline {
  const spellings = [...before.spellings.slice(0, before.index + 1), spelling];
  // The file as it was opened is always kept.
  if (spellings.length > MOST_KEPT) spellings.splice(1, 1);
  return { ...before, spellings, index: spellings.length - 1 };
}

function replaced(before: Timeline, spelling: Spelling): Timeline {
  return { ...before, spellings: before.spellings.map((old, index) => (index === before.index ? spelling : old)) };
}
