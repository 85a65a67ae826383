import 'global-jsdom/register';
import { forceLinting, forEachDiagnostic } from '@codemirror/lint';
import { EditorView } from '@codemirror/view';
import { remit } from 'agent-remit/codemirror';

// jsdom lays nothing out.
Range.prototype.getClientRects = () => [];
Range.prototype.getBoundingClientRect = () => new DOMRect();

export const manifest = (permission = 'project.session.read') => `# 🦊 counts as two units
kortix_version: 3
default_agent: scout
agents:
  scout:
    tools: all
    kortix_permissions: [${permission}]
`;

export const nextTask = () => new Promise((resolve) => setTimeout(resolve));

/** An editor in which an extension's exception fails the test, where CodeMirror would only log it. */
export function edit(t, project, file, { doc = project.get(file) ?? '', extensions = [], state, ...options } = {}) {
  const exceptions = [];
  const sink = EditorView.exceptionSink.of((error) => exceptions.push(error));
  const view = new EditorView({
    state,
    doc,
    extensions: [remit(project, file, options), sink, extensions],
    parent: document.body,
  });
  t.after(() => {
    view.destroy();
    if (exceptions.length > 0) throw exceptions[0];
  });
  return view;
}

/** Replaces the first `find` as typing would, and leaves the cursor after it. */
export function type(view, find, insert) {
  const from = view.state.doc.toString().indexOf(find);
  const anchor = from + view.state.toText(insert).length;
  view.dispatch({ changes: { from, to: from + find.length, insert }, selection: { anchor }, userEvent: 'input.type' });
}

/** The underlines as they stand, less hints, each with the text that it covers. */
export function shown(view) {
  const found = [];
  forEachDiagnostic(view.state, (diagnostic, from, to) => {
    const apply = (index = 0) => diagnostic.actions[index].apply(view, from, to);
    if (diagnostic.severity !== 'hint') found.push({ ...diagnostic, text: view.state.sliceDoc(from, to), apply });
  });
  return found;
}

export async function underlines(view) {
  forceLinting(view);
  await nextTask();
  return shown(view);
}
