import { StateEffect, StateField, type Text } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView } from '@codemirror/view';
import type { Position } from 'agent-remit';

export const setDecidingRule = StateEffect.define<Position | undefined>();

const line = Decoration.line({ class: 'deciding-rule' });

/** Marks the line of the rule that decided the call on trial. */
export const decidingRule = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marked, { changes, effects, newDoc }) {
    const effect = effects.find((candidate) => candidate.is(setDecidingRule));
    if (!effect) return marked.map(changes);
    return effect.value
      ? Decoration.set(line.range(newDoc.lineAt(placeOf(newDoc, effect.value)).from))
      : Decoration.none;
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** By line and column, since the editor counts a CRLF as one character. A report may lag behind the text. */
export function placeOf(doc: Text, { line, column }: Position): number {
  const { from, to } = doc.line(Math.min(line, doc.lines));
  return Math.min(from + column - 1, to);
}
