import {
  type CompletionItem,
  CompletionItemKind,
  type Hover,
  InsertTextMode,
  type Location,
  MarkupKind,
  type Position,
} from 'vscode-languageserver/node';
import type { Completion } from '../index.js';
import type { Subject } from './workspace.js';

const KINDS: Record<Completion['kind'], CompletionItemKind> = {
  key: CompletionItemKind.Property,
  value: CompletionItemKind.EnumMember,
  name: CompletionItemKind.Reference,
  file: CompletionItemKind.File,
};

export function complete({ project, file, view }: Subject, position: Position): CompletionItem[] {
  const offset = view.offsetAt(position);
  return project.complete(file, offset).map(({ label, kind, detail, text, start, end }) => {
    // An editor filters by all that is typed in the range, which may open with a space or a quote.
    const opening =
      project
        .get(file)
        ?.slice(start, offset)
        .match(/^\s*["']?/)?.[0] ?? '';
    return {
      label,
      kind: KINDS[kind],
      documentation: detail,
      filterText: opening + label,
      insertTextMode: InsertTextMode.asIs,
      textEdit: { range: view.between(start, end), newText: text },
    };
  });
}

export function hover({ project, file, view }: Subject, position: Position): Hover | undefined {
  const found = project.hover(file, view.offsetAt(position));
  if (!found) return undefined;
  // Not Markdown, since it quotes the project's own text.
  const value = [found.title, found.text, found.note].filter(Boolean).join('\n\n');
  return { range: view.range(found.range), contents: { kind: MarkupKind.PlainText, value } };
}

export function definition({ live, project, file, view }: Subject, position: Position): Location | undefined {
  const found = project.definition(file, view.offsetAt(position));
  if (!found) return undefined;
  const target = live.view(found.file);
  return { uri: target.uri, range: target.range(found.range) };
}
