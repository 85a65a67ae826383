import {
  autocompletion,
  type CompletionContext,
  type CompletionResult,
  type Completion as Option,
  pickedCompletion,
} from '@codemirror/autocomplete';
import { EditorState, type Extension } from '@codemirror/state';
import type { Completion } from '../core/types.js';
import { prose } from './prose.js';
import { offsetsOf, type Source } from './source.js';

/** CodeMirror's names for its icons. */
const TYPES: Record<Completion['kind'], string> = { key: 'property', value: 'enum', name: 'variable', file: 'text' };

export function completion(source: Source): Extension {
  const data = [{ autocomplete: (context: CompletionContext) => complete(source, context) }];
  return [autocompletion(), EditorState.languageData.of(() => data)];
}

function complete(source: Source, { state, pos, explicit }: CompletionContext): CompletionResult | null {
  const offsets = offsetsOf(source, state);
  if (!offsets) return null;
  const items = source.project.complete(source.file, offsets.toFile(pos));
  const [first] = items;
  if (!first) return null;

  // The list is filtered by the word before the cursor, less the quote that may open it.
  const start = Math.min(offsets.toEditor(first.start), pos);
  const word = state.sliceDoc(start, pos).replace(/^\s*["']?/, '');
  if (word === '' && !explicit) return null;
  const from = pos - word.length;
  const options = items.map((item) =>
    option(item, from - offsets.toEditor(item.start), offsets.toEditor(item.end) - pos),
  );
  return { from, options };
}

/** An item replaces the typed word, and so many characters `before` and `after` it. */
function option({ label, kind, detail, text }: Completion, before: number, after: number): Option {
  return {
    label,
    type: TYPES[kind],
    info: detail === undefined ? undefined : () => prose('cm-remit-message', detail),
    apply(view, picked, from, to) {
      const insert = view.state.toText(text);
      view.dispatch({
        changes: { from: from - before, to: to + after, insert },
        selection: { anchor: from - before + insert.length },
        annotations: pickedCompletion.of(picked),
        userEvent: 'input.complete',
        scrollIntoView: true,
      });
    },
  };
}
