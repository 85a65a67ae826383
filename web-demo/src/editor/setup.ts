import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { yaml, yamlFrontmatter } from '@codemirror/lang-yaml';
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from '@codemirror/language';
import { toml } from '@codemirror/legacy-modes/mode/toml';
import { type Diagnostic, linter, lintKeymap } from '@codemirror/lint';
import { Compartment, EditorState, type Extension, type StateEffect } from '@codemirror/state';
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import type { Ceiling, Project } from 'agent-remit';
import { remit } from 'agent-remit/codemirror';
import { decidingRule } from './deciding-rule';

export const NOT_LOADED = 'file-not-loaded';
const UNDO_STEPS = 10_000;

const colours = HighlightStyle.define([
  { tag: [tags.propertyName, tags.definition(tags.propertyName)], color: 'var(--accent)' },
  { tag: [tags.string, tags.atom, tags.number, tags.bool], color: 'var(--literal)' },
  { tag: [tags.comment, tags.meta], color: 'var(--muted)', fontStyle: 'italic' },
]);

const plainText = StreamLanguage.define({
  token(stream) {
    stream.skipToEnd();
    return null;
  },
});

function languageOf(file: string): Extension {
  if (/\.ya?ml$/i.test(file)) return yaml();
  if (/\.toml$/i.test(file)) return StreamLanguage.define(toml);
  if (/\.md$/i.test(file)) return yamlFrontmatter({ content: plainText });
  return [];
}

/** The list of problems says this itself, with a way to load the file. */
const isShown = ({ source }: Diagnostic) => !source?.endsWith(NOT_LOADED);

const onScreen = new Compartment();

/** Adds what only a file on screen needs. Tab is left to the browser, so that the keyboard can leave the editor. */
export function show(project: Project, file: string, ceiling: Ceiling | undefined): StateEffect<unknown> {
  return onScreen.reconfigure([
    remit(project, file, { ceiling }),
    linter(null, { markerFilter: (diagnostics) => diagnostics.filter(isShown) }),
    languageOf(file),
    syntaxHighlighting(colours),
    lineNumbers(),
    highlightSpecialChars(),
    decidingRule,
    keymap.of([...defaultKeymap, ...historyKeymap, ...lintKeymap]),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ 'aria-label': `Text of ${file}`, tabindex: '0' }),
  ]);
}

export function createState(project: Project, file: string): EditorState {
  return EditorState.create({
    doc: project.get(file) ?? '',
    extensions: [history({ minDepth: UNDO_STEPS }), onScreen.of(remit(project, file))],
  });
}
