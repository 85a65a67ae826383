import { EditorView } from '@codemirror/view';

/** Layout only. Colours are left to the editor's theme. */
export const theme = EditorView.baseTheme({
  '.cm-remit-hover': { padding: '4px 8px' },
  '.cm-remit-title': { fontWeight: 'bold' },
  '.cm-remit-title, .cm-remit-message, .cm-remit-note': { maxWidth: '34em', overflowWrap: 'anywhere' },
  '.cm-remit-note': { marginTop: '4px', fontSize: '90%' },
});
