import type { Diagnostic, Edit, Fix, Position, Report, Severity } from 'agent-remit';
import type { Live } from 'agent-remit/react';
import { NOT_LOADED } from '../editor/setup';
import { useWorkspace } from '../state/workspace';
import { Fault } from '../ui/Fault';
import { Mark, type Tone } from '../ui/Mark';
import { Panel } from '../ui/Panel';
import { PlaceLink } from '../ui/PlaceLink';
import { Prose } from '../ui/Prose';
import { Unread } from '../ui/Unread';
import { capitalised, counted } from '../ui/words';

const TONES: Record<Severity, Tone> = { error: 'bad', warning: 'caution', risk: 'caution', hint: 'plain' };
const ORDER: Severity[] = ['error', 'risk', 'warning', 'hint'];
const MOST_SHOWN = 100;

export function Problems({ report }: { report: Live<Report> }) {
  const unread = useWorkspace().unread();
  const all = report.value?.diagnostics.filter(({ code }) => code !== NOT_LOADED) ?? [];
  const problems = all.filter(({ severity }) => severity !== 'hint');
  const hints = all.filter(({ severity }) => severity === 'hint');
  problems.sort((a, b) => ORDER.indexOf(a.severity) - ORDER.indexOf(b.severity));

  return (
    <Panel
      title="Problems"
      aside={report.value && <Verdict report={report.value} isStale={report.stale} isWhole={unread.length === 0} />}
    >
      <Fault error={report.error} />
      <Unread paths={unread} />
      <List diagnostics={problems} />
      {hints.length > 0 && (
        <details>
          <summary>{counted(hints.length, 'hint')}</summary>
          <List diagnostics={hints} />
        </details>
      )}
    </Panel>
  );
}

function Verdict({ report, isStale, isWhole }: { report: Report; isStale: boolean; isWhole: boolean }) {
  const { valid, diagnostics } = report;
  const counts = ORDER.filter((severity) => severity !== 'hint').flatMap((severity) => {
    const count = diagnostics.filter((diagnostic) => diagnostic.severity === severity).length;
    return count > 0 ? [counted(count, severity)] : [];
  });
  return (
    <p role="status" aria-busy={isStale}>
      {!valid && <Mark tone="bad">Not valid</Mark>}
      {valid && (isWhole ? <Mark tone="good">Valid</Mark> : <Mark tone="doubt">Not fully checked</Mark>)}{' '}
      <span className="quiet">{counts.join(', ')}</span>
    </p>
  );
}

function List({ diagnostics }: { diagnostics: Diagnostic[] }) {
  if (diagnostics.length === 0) return null;
  return (
    <ul className="entries problems">
      {diagnostics.slice(0, MOST_SHOWN).map((diagnostic, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a diagnostic has no identity from one report to the next
        <Problem key={index} diagnostic={diagnostic} />
      ))}
      {diagnostics.length > MOST_SHOWN && <li className="quiet">And {diagnostics.length - MOST_SHOWN} more.</li>}
    </ul>
  );
}

function Problem({ diagnostic }: { diagnostic: Diagnostic }) {
  const workspace = useWorkspace();
  const { project } = workspace;
  const { severity, message, file } = diagnostic;
  // A migration has a view of its own, and its edits cost too much to work out on each keystroke.
  const isMigration = diagnostic.code === 'versioned-format';
  const fixes = diagnostic.fixes.filter(
    (fix) => !isMigration && fix.edits.every((edit) => project.get(edit.file) !== null),
  );

  function apply({ title }: Fix) {
    // The list lags behind typing, so the edits are taken from a report on the present text.
    const same = project.validate().diagnostics.filter((other) => isAt(diagnostic, other));
    const edits = same.flatMap((other) => other.fixes).find((other) => other.title === title)?.edits ?? [];
    const edit = edits.find((edit) => edit.file === file) ?? edits[0];
    if (!edit) return;
    const place = startOf(
      edits.filter((other) => other.file === edit.file),
      project.get(edit.file) ?? '',
    );
    project.apply(edits);
    // The button is about to go. In the editor the fix can be seen, and undone.
    workspace.reveal({ file: edit.file, range: { start: place, end: place } });
  }

  return (
    <li>
      <Mark tone={TONES[severity]}>{capitalised(severity)}</Mark>
      <div>
        <p>
          <Prose text={message} /> <PlaceLink to={diagnostic} />
        </p>
        {isMigration && (
          <p className="row">
            <button type="button" onClick={() => workspace.choose({ view: 'migrate' })}>
              See the migration
            </button>
          </p>
        )}
        {fixes.map((fix) => (
          <p key={fix.title} className="row">
            <button type="button" onClick={() => apply(fix)}>
              <Prose text={fix.title} />
            </button>
            <span className="quiet">{fix.safe ? 'Changes no access' : 'May change access'}</span>
          </p>
        ))}
      </div>
    </li>
  );
}

function isAt({ code, path, file, range }: Diagnostic, other: Diagnostic): boolean {
  const isSamePlace = other.file === file && other.range.start.offset === range.start.offset;
  return other.code === code && other.path === path && isSamePlace;
}

/** Where the first of some edits to a text begins. */
function startOf(edits: Edit[], text: string): Position {
  const offset = Math.min(...edits.map(({ start }) => start));
  const lines = text.slice(0, offset).split('\n');
  return { offset, line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
}
