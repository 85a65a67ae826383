import { type ChangeSpec, type Extension, StateEffect, Transaction } from '@codemirror/state';
import { EditorView, type PluginValue, ViewPlugin, type ViewUpdate } from '@codemirror/view';
import type { Source } from './source.js';
import { textOf } from './spelling.js';
import { editsFile, keepTimeline, presentOf, textArrived, timeline } from './timeline.js';

/** Another file has changed, and this one's diagnostics may have too. */
export const projectChanged = StateEffect.define<null>();

/** Keeps an editor's document and a project's file the same. */
export function mirror(source: Source): Extension {
  const plugin = ViewPlugin.define((view) => new Mirror(view, source));
  // A listener, since it runs after the update, when the project's subscribers are free to dispatch.
  const listener = EditorView.updateListener.of((update) => update.view.plugin(plugin)?.write(update));
  return [keepTimeline(source), plugin, listener];
}

class Mirror implements PluginValue {
  readonly #view: EditorView;
  readonly #source: Source;
  readonly #unsubscribe: () => void;
  /** The text that this editor is now giving the project. */
  #writing: string | undefined;
  #isDestroyed = false;

  constructor(view: EditorView, source: Source) {
    this.#view = view;
    this.#source = source;
    this.#unsubscribe = source.project.subscribe(() => this.#onProjectChange());
    // A plugin may not dispatch while it is being made.
    queueMicrotask(() => this.#open());
  }

  write({ transactions }: ViewUpdate): void {
    if (transactions.some(editsFile)) {
      this.#writing = this.#text();
      try {
        this.#source.project.set(this.#source.file, this.#writing);
      } finally {
        this.#writing = undefined;
      }
    } else if (transactions.some((step) => step.isUserEvent('undo') || step.isUserEvent('redo'))) {
      // It replayed an edit of another file. CodeMirror lets no filter stop that, so it is taken back.
      this.#follow(false);
    }
  }

  destroy(): void {
    this.#isDestroyed = true;
    this.#unsubscribe();
  }

  /** The document as the file spells it. */
  #text(): string {
    return textOf(presentOf(this.#view.state.field(timeline)));
  }

  #open(): void {
    if (this.#isDestroyed) return;
    const { project, file } = this.#source;
    if (typeof project.get(file) === 'string') this.#follow();
    else if (this.#view.state.doc.length > 0) project.set(file, this.#text());
  }

  #onProjectChange(): void {
    if (this.#writing !== undefined && this.#writing === this.#source.project.get(this.#source.file)) return;
    if (!this.#follow()) this.#view.dispatch({ effects: projectChanged.of(null) });
  }

  /**
   * Brings the document up to the file, and says whether there was anything to do. That is one step to undo, even for a
   * state that was put aside meanwhile. But undo must not take back the loading of a file, which would write over it.
   */
  #follow(mayBeUndone = true): boolean {
    const text = this.#source.project.get(this.#source.file);
    const { isOfFile } = this.#view.state.field(timeline);
    if (typeof text !== 'string' || (isOfFile && text === this.#text())) return false;
    this.#view.dispatch({
      changes: difference(this.#view, text),
      effects: [textArrived.of(text), projectChanged.of(null)],
      annotations: Transaction.addToHistory.of(mayBeUndone && isOfFile),
      // Without a name, the history would join it to the typing before it.
      userEvent: 'remit.follow',
      filter: false,
    });
    return true;
  }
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
