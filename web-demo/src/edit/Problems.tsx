import type { Diagnostic, Fix, Report, Severity } from 'agent-remit';
import type { Live } from 'agent-remit/react';
import { useWorkspace } from '../state/workspace';
import { Fault } from '../ui/Fault';
import { Mark, type Tone } from '../ui/Mark';
import { Panel } from '../ui/Panel';
import { PlaceLink } from '../ui/PlaceLink';
import { Prose } from '../ui/Prose';
import { capitalised, counted } from '../ui/words';

const TONES: Record<Severity, Tone> = { error: 'bad', warning: 'caution', risk: 'caution', hint: 'plain' };
const ORDER: Severity[] = ['error', 'risk', 'warning', 'hint'];
const MOST_SHOWN = 100;

export function Problems({ report }: { report: Live<Report> }) {
  const all = report.value?.diagnostics ?? [];
  const problems = all.filter(({ severity }) => severity !== 'hint');
  const hints = all.filter(({ severity }) => severity === 'hint');
  problems.sort((a, b) => ORDER.indexOf(a.severity) - ORDER.indexOf(b.severity));

  return (
    <Panel title="Problems" aside={report.value && <Verdict report={report.value} />}>
      <Fault error={report.error} />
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

function Verdict({ report: { valid, diagnostics } }: { report: Report }) {
  const counts = ORDER.filter((severity) => severity !== 'hint').flatMap((severity) => {
    const count = diagnostics.filter((diagnostic) => diagnostic.severity === severity).length;
    return count > 0 ? [counted(count, severity)] : [];
  });
  return (
    <p role="status">
      <Mark tone={valid ? 'good' : 'bad'}>{valid ? 'Valid' : 'Not valid'}</Mark>{' '}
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
  const { project } = useWorkspace();
  const { severity, message, code, path, file, fixes } = diagnostic;

  function apply({ title }: Fix) {
    // The list lags behind typing, so the edits are taken from a report on the present text.
    const present = project.validate().diagnostics;
    const same = present.filter((other) => other.code === code && other.path === path && other.file === file);
    const fix = same.flatMap((other) => other.fixes).find((other) => other.title === title);
    if (fix) project.apply(fix.edits);
  }

  return (
    <li>
      <Mark tone={TONES[severity]}>{capitalised(severity)}</Mark>
      <div>
        <p>
          <Prose text={message} /> <PlaceLink to={diagnostic} />
        </p>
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
