import { type Action, type Diagnostic as Lint, linter } from '@codemirror/lint';
import type { Extension } from '@codemirror/state';
import type { EditorView } from '@codemirror/view';
import { isMigration } from '../core/migration.js';
import type { CheckOptions, Diagnostic, Edit, Fix } from '../core/types.js';
import { projectChanged } from './mirror.js';
import { prose } from './prose.js';
import { offsetsOf, type Source } from './source.js';

/** Underlines, with their quick fixes. */
export function diagnostics(source: Source, delay: number, check: CheckOptions | undefined): Extension {
  const { project, file } = source;
  const current = () => project.validate(check).diagnostics.filter((diagnostic) => diagnostic.file === file);

  function action(diagnostic: Diagnostic, offered: Fix, version: number): Action {
    return {
      name: nameOf(offered, file),
      apply(view, from) {
        // The text may have changed since the fix was offered, and its offsets with it.
        const fix = project.version === version ? offered : offeredAgain(view, from, diagnostic.code, offered.title);
        if (fix) project.apply(fix.edits);
        view.focus();
      },
    };
  }

  function offeredAgain(view: EditorView, from: number, code: string, title: string): Fix | undefined {
    const offset = offsetsOf(source, view.state)?.toFile(from);
    return current()
      .filter((diagnostic) => diagnostic.code === code && diagnostic.range.start.offset === offset)
      .flatMap((diagnostic) => diagnostic.fixes)
      .find((fix) => fix.title === title);
  }

  function lint({ state }: EditorView): Lint[] {
    const offsets = offsetsOf(source, state);
    if (!offsets) return [];
    const canApply = (fix: Fix) => !state.readOnly && shownEdits(fix).every((edit) => project.get(edit.file) !== null);
    return current().map((diagnostic) => ({
      from: offsets.toEditor(diagnostic.range.start.offset),
      to: offsets.toEditor(diagnostic.range.end.offset),
      severity: diagnostic.severity === 'risk' ? 'warning' : diagnostic.severity,
      markClass: `cm-remit-${diagnostic.severity}`,
      source: `${diagnostic.severity}: ${diagnostic.code}`,
      message: diagnostic.message,
      renderMessage: () => render(diagnostic),
      actions: diagnostic.fixes.filter(canApply).map((fix) => action(diagnostic, fix, project.version)),
    }));
  }

  return linter(lint, {
    delay,
    needsRefresh: ({ transactions }) =>
      transactions.some(({ effects }) => effects.some((effect) => effect.is(projectChanged))),
  });
}

/** A migration's edits cost too much to work out on each keystroke. */
function shownEdits(fix: Fix): Edit[] {
  return isMigration(fix) ? [] : fix.edits;
}

/** A button says what its reader cannot see: that the fix edits another file, or changes what an agent may do. */
function nameOf(fix: Fix, file: string): string {
  const [{ title, safe }, edits] = [fix, shownEdits(fix)];
  const others = new Set(edits.map((edit) => edit.file).filter((path) => path !== file && !title.includes(path)));
  const remarks = [...[...others].map((path) => `edits ${path}`), ...(safe ? [] : ['may change access'])];
  const name = title.replaceAll('`', '');
  return remarks.length > 0 ? `${name} (${remarks.join(', ')})` : name;
}

function render({ message, related }: Diagnostic): HTMLElement {
  const element = prose('cm-remit-message', message);
  for (const { file, range, message } of related) {
    element.append(prose('cm-remit-note', `${file}:${range.start.line}: ${message}`));
  }
  return element;
}
