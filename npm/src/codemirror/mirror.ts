import { Annotation, type ChangeSpec, type Extension, StateEffect, Transaction } from '@codemirror/state';
import { EditorView, type PluginValue, ViewPlugin, type ViewUpdate } from '@codemirror/view';
import { Offsets } from './offsets.js';
import type { Source } from './source.js';

/** Another file has changed, and this one's diagnostics may have too. */
export const projectChanged = StateEffect.define<null>();

const fromProject = Annotation.define<true>();

/** Keeps an editor's document and a project's file the same. */
export function mirror(source: Source): Extension {
  return ViewPlugin.define((view) => new Mirror(view, source), {
    // A listener, since it runs after the update, when the project's subscribers are free to dispatch.
    provide: (plugin) => EditorView.updateListener.of((update) => update.view.plugin(plugin)?.write(update)),
  });
}

class Mirror implements PluginValue {
  readonly #view: EditorView;
  readonly #source: Source;
  readonly #unsubscribe: () => void;
  /** The document as the file spells it, with its own line ends. */
  #text: string;
  #isWriting = false;
  #isDestroyed = false;

  constructor(view: EditorView, source: Source) {
    this.#view = view;
    this.#source = source;
    const text = source.project.get(source.file);
    const isShown = typeof text === 'string' && view.state.toText(text).eq(view.state.doc);
    this.#text = isShown ? text : view.state.sliceDoc();
    this.#unsubscribe = source.project.subscribe(() => this.#follow(view.state.doc.length > 0));
    // A plugin may not dispatch while it is being made.
    if (!isShown) queueMicrotask(() => this.#open());
  }

  write({ transactions }: ViewUpdate): void {
    const typed = transactions.filter((transaction) => transaction.docChanged && !transaction.annotation(fromProject));
    // A transaction that brought this plugin in is in `#text` already.
    for (const transaction of typed) if (this.#precedes(transaction)) this.#text = edited(this.#text, transaction);
    if (typed.length === 0) return;
    this.#isWriting = true;
    try {
      this.#source.project.set(this.#source.file, this.#text);
    } finally {
      this.#isWriting = false;
    }
  }

  destroy(): void {
    this.#isDestroyed = true;
    this.#unsubscribe();
  }

  #precedes({ startState, reconfigured }: Transaction): boolean {
    return !reconfigured || startState.toText(this.#text).eq(startState.doc);
  }

  #open(): void {
    if (this.#isDestroyed) return;
    const { project, file } = this.#source;
    if (typeof project.get(file) === 'string') this.#follow(false);
    else if (this.#text !== '') project.set(file, this.#text);
  }

  /** Undo must not take back the loading of a file, which would write another text over it. */
  #follow(canUndo: boolean): void {
    const text = this.#source.project.get(this.#source.file);
    if (typeof text !== 'string' || text === this.#text) {
      if (!this.#isWriting) this.#view.dispatch({ effects: projectChanged.of(null) });
      return;
    }
    this.#text = text;
    this.#view.dispatch({
      changes: difference(this.#view, text),
      effects: projectChanged.of(null),
      annotations: [fromProject.of(true), Transaction.addToHistory.of(canUndo)],
      filter: false,
    });
  }
}

/** A file's text after a transaction. The line ends that it does not touch stay as they were. */
function edited(text: string, { changes, startState }: Transaction): string {
  const offsets = new Offsets(text, startState);
  const lineEnd = offsets.hasCrlf ? '\r\n' : startState.lineBreak;
  let result = '';
  let copied = 0;
  changes.iterChanges((from, to, _fromAfter, _toAfter, inserted) => {
    result += text.slice(copied, offsets.toFile(from)) + inserted.sliceString(0, inserted.length, lineEnd);
    copied = offsets.toFile(to);
  });
  return result + text.slice(copied);
}

/** One change that spares what the two texts share at each end, so that the cursor stays where it is. */
function difference({ state }: EditorView, text: string): ChangeSpec {
  const next = state.toText(text);
  const [before, after] = [state.doc.toString(), next.toString()];
  const shared = Math.min(before.length, after.length);
  let start = 0;
  while (start < shared && before[start] === after[start]) start += 1;
  let end = 0;
  while (start + end < shared && before.at(-1 - end) === after.at(-1 - end)) end += 1;
  return { from: start, to: before.length - end, insert: next.slice(start, after.length - end) };
}
