import type { EditorState } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import type { Location, Project } from 'agent-remit';
import { useEffect, useRef } from 'react';
import { agentOptions } from '../state/choices';
import { useWorkspace } from '../state/workspace';
import { placeOf, setDecidingRule } from './deciding-rule';
import { assist, createState } from './setup';

/** Each file keeps its cursor and its undo history while another is shown. */
const kept = new WeakMap<Project, Map<string, EditorState>>();

export function Editor({ decidingRule }: { decidingRule?: Location }) {
  const workspace = useWorkspace();
  const { project, file } = workspace;
  const { ceiling } = agentOptions(workspace.choices);
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);

  useEffect(() => {
    const states = kept.get(project) ?? new Map<string, EditorState>();
    kept.set(project, states);
    const state = (project.get(file) === undefined ? undefined : states.get(file)) ?? createState(project, file);
    const editor = new EditorView({ state, parent: parent.current as HTMLElement });
    editor.dispatch({ effects: assist(project, file, ceiling) });
    view.current = editor;
    return () => {
      states.set(file, editor.state);
      editor.destroy();
    };
  }, [project, file, ceiling]);

  useEffect(() => {
    // In the next frame, when a kept state has caught up with edits that were made in other views.
    const frame = requestAnimationFrame(() => {
      const editor = view.current as EditorView;
      editor.dispatch({
        effects: setDecidingRule.of(decidingRule?.file === file ? decidingRule.range.start : undefined),
      });
      const revealed = workspace.takeRevealed();
      if (revealed?.file === file) select(editor, revealed);
    });
    return () => cancelAnimationFrame(frame);
  });

  return <div className="editor" ref={parent} />;
}

function select(editor: EditorView, { range }: Location): void {
  const [anchor, head] = [placeOf(editor.state.doc, range.end), placeOf(editor.state.doc, range.start)];
  editor.dispatch({ selection: { anchor, head }, effects: EditorView.scrollIntoView(head, { y: 'center' }) });
  editor.focus();
}
