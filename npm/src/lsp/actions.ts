import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  CreateFile,
  TextDocumentEdit,
  type TextEdit,
  type WorkspaceEdit,
  type WorkspaceEditClientCapabilities,
} from 'vscode-languageserver/node';
import type { Edit, Fix } from '../index.js';
import { toDiagnostic, viewsOf } from './diagnostics.js';
import type { Subject } from './workspace.js';

export const FIX_ALL = `${CodeActionKind.SourceFixAll}.remit`;

/** The fixes of the diagnostics in a range, and fix-all. One that the editor could not make whole is left out. */
export function codeActions(
  subject: Subject,
  { range, context }: CodeActionParams,
  editor: WorkspaceEditClientCapabilities,
): CodeAction[] {
  const { live, project, file, view } = subject;
  const isWanted = (kind: string) => context.only?.some((only) => `${kind}.`.startsWith(`${only}.`)) ?? true;
  const actions: CodeAction[] = [];
  function offer(action: CodeAction, edits: Edit[]): void {
    const edit = workspaceEdit(subject, edits, editor);
    if (edit) actions.push({ ...action, edit });
  }

  if (isWanted(CodeActionKind.QuickFix)) {
    const [start, end] = [view.offsetAt(range.start), view.offsetAt(range.end)];
    const viewOf = viewsOf(live);
    for (const finding of project.validate().diagnostics) {
      if (finding.file !== file || finding.range.end.offset < start || end < finding.range.start.offset) continue;
      const diagnostics = [toDiagnostic(finding, viewOf)];
      for (const fix of finding.fixes) {
        offer({ title: titleOf(fix), kind: CodeActionKind.QuickFix, diagnostics, isPreferred: fix.safe }, fix.edits);
      }
    }
  }
  if (isWanted(FIX_ALL)) {
    const { edits } = project.fixAll();
    // A fix can span files, so all are made or none. Saving a file that needs none must not edit the others.
    if (edits.some((edit) => edit.file === file && view.edit(edit))) {
      offer({ title: "Apply every fix in the project that changes no agent's access", kind: FIX_ALL }, edits);
    }
  }
  return actions;
}

function titleOf({ title, safe }: Fix): string {
  return safe ? title : `${title} (may change access)`;
}

function workspaceEdit(
  { live, project }: Subject,
  edits: Edit[],
  editor: WorkspaceEditClientCapabilities,
): WorkspaceEdit | undefined {
  const documentChanges: (CreateFile | TextDocumentEdit)[] = [];
  const changes: Record<string, TextEdit[]> = {};
  for (const file of new Set(edits.map((edit) => edit.file))) {
    const view = live.view(file);
    const text = project.get(file);
    const textEdits = edits.filter((edit) => edit.file === file).flatMap((edit) => view.edit(edit) ?? []);
    if (text === null) return undefined;
    if (text === undefined) {
      const canCreate = editor.documentChanges && editor.resourceOperations?.includes('create');
      // A file that git ignores is missing from the project, and may still be someone's work.
      if (!canCreate || existsSync(join(live.root, file))) return undefined;
      documentChanges.push(CreateFile.create(view.uri));
    }
    if (textEdits.length === 0) continue;
    documentChanges.push(TextDocumentEdit.create({ uri: view.uri, version: view.version }, textEdits));
    changes[view.uri] = textEdits;
  }
  if (documentChanges.length === 0) return undefined;
  return editor.documentChanges ? { documentChanges } : { changes };
}
