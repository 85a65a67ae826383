import { closeCompletion } from '@codemirror/autocomplete';
import { EditorView } from '@codemirror/view';
import type { Location, Position } from 'agent-remit';
import { useEffect, useRef } from 'react';
import { agentOptions } from '../state/choices';
import { useWorkspace } from '../state/workspace';
import { placeOf, setDecidingRule } from './deciding-rule';
import { show } from './setup';

export function Editor({ decidingRule }: { decidingRule?: Location }) {
  const workspace = useWorkspace();
  const { project, editors, file, agent, choices } = workspace;
  const { ceiling } = agentOptions(choices);
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const broughtIntoSight = useRef<string>(undefined);

  useEffect(() => {
    const { state } = editors.of(file).update({ effects: show(project, file, ceiling) });
    const editor = new EditorView({ state, parent: parent.current as HTMLElement });
    view.current = editor;
    broughtIntoSight.current = undefined;
    return () => {
      closeCompletion(editor);
      editors.keep(file, editor.state);
      editor.destroy();
    };
  }, [project, editors, file, ceiling]);

  useEffect(() => {
    let isCurrent = true;
    // After the microtask in which a kept state catches up with the edits that were made while it was not shown.
    queueMicrotask(() => {
      if (!isCurrent) return;
      const editor = view.current as EditorView;
      const deciding = decidingRule?.file === file ? decidingRule.range.start : undefined;
      editor.dispatch({ effects: setDecidingRule.of(deciding) });
      const revealed = workspace.takeRevealed();
      const trial = JSON.stringify([agent, choices.tool, choices.input, choices.harness]);
      if (revealed?.file === file) select(editor, revealed);
      // Only when the question is new, so that the text never moves under someone who is editing it.
      else if (deciding && broughtIntoSight.current !== trial) bringIntoSight(editor, deciding);
      broughtIntoSight.current = trial;
    });
    return () => {
      isCurrent = false;
    };
  });

  return <div className="editor" ref={parent} />;
}

function select(editor: EditorView, { range }: Location): void {
  const [anchor, head] = [placeOf(editor.state.doc, range.end), placeOf(editor.state.doc, range.start)];
  editor.dispatch({ selection: { anchor, head }, effects: EditorView.scrollIntoView(head, { y: 'center' }) });
  editor.focus();
}

/** Scrolls the editor alone. CodeMirror's own scrolling would move the page too, away from the field being typed in. */
function bringIntoSight(editor: EditorView, position: Position): void {
  const scroller = editor.scrollDOM;
  // The heights of lines far from the screen are estimates, so the place is measured again once it has been drawn.
  const scroll = (tries: number) =>
    editor.requestMeasure({
      read() {
        const { top, height } = editor.lineBlockAt(placeOf(editor.state.doc, position));
        const start = top + editor.documentPadding.top;
        const { scrollTop, clientHeight } = scroller;
        const margin = 2 * editor.defaultLineHeight;
        if (start < scrollTop) return start - margin;
        return start + height > scrollTop + clientHeight ? start + height + margin - clientHeight : undefined;
      },
      write(top) {
        if (top === undefined) return;
        scroller.scrollTop = top;
        if (tries > 1) requestAnimationFrame(() => scroll(tries - 1));
      },
    });
  scroll(3);
}
