import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { yaml, yamlFrontmatter } from '@codemirror/lang-yaml';
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from '@codemirror/language';
import { toml } from '@codemirror/legacy-modes/mode/toml';
import { lintKeymap } from '@codemirror/lint';
import { Compartment, EditorState, type Extension, type StateEffect } from '@codemirror/state';
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import type { Ceiling, Project } from 'agent-remit';
import { remit } from 'agent-remit/codemirror';
import { decidingRule } from './deciding-rule';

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

const assistance = new Compartment();

export function assist(project: Project, file: string, ceiling: Ceiling | undefined): StateEffect<unknown> {
  return assistance.reconfigure(remit(project, file, { ceiling }));
}

/** Tab is left to the browser, so that the keyboard can always leave the editor. */
export function createState(project: Project, file: string): EditorState {
  return EditorState.create({
    doc: project.get(file) ?? '',
    extensions: [
      assistance.of([]),
      languageOf(file),
      syntaxHighlighting(colours),
      lineNumbers(),
      highlightSpecialChars(),
      history(),
      decidingRule,
      keymap.of([...defaultKeymap, ...historyKeymap, ...lintKeymap]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-label': `Text of ${file}`, tabindex: '0' }),
    ],
  });
}
