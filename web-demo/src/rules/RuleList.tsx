import type { RuleResult, RuleStatus } from 'agent-remit';
import { useCheck } from 'agent-remit/react';
import { useWorkspace } from '../state/workspace';
import { Fault } from '../ui/Fault';
import { Mark, type Tone } from '../ui/Mark';
import { Notes } from '../ui/Notes';
import { Panel } from '../ui/Panel';
import { PlaceLink } from '../ui/PlaceLink';
import { Unread } from '../ui/Unread';
import { Holders } from './Holders';

const FILE = 'remit.yaml';
const FIRST_RULES = `rules:
  no-force-push:
    why: Others build on these branches.
    tool: bash
    input: ["git push *--force*", "git push -f*"]
`;

const STATUSES: Record<RuleStatus, [Tone, string]> = {
  holds: ['good', 'Holds'],
  broken: ['bad', 'Broken'],
  unknown: ['doubt', 'Unknown'],
};

export function RuleList() {
  const workspace = useWorkspace();
  const { project } = workspace;
  const { value: check, error } = useCheck(project);
  const rules = check?.rules ?? [];
  const verdict = (
    <p role="status">
      {rules.length > 0 &&
        (check?.holds ? <Mark tone="good">Every rule holds</Mark> : <Mark tone="bad">The check fails</Mark>)}
    </p>
  );
  return (
    <Panel title="Team rules" aside={verdict}>
      <Fault error={error} />
      <Unread paths={workspace.unread()} />
      {check && rules.length === 0 && (
        <p className="empty">
          The project has no rules in <code>{FILE}</code>.
        </p>
      )}
      {project.get(FILE) === undefined && (
        <p>
          <button type="button" onClick={() => project.set(FILE, FIRST_RULES)}>
            Start with one
          </button>
        </p>
      )}
      <RuleResults rules={rules} />
    </Panel>
  );
}

export function RuleResults({ rules }: { rules: RuleResult[] }) {
  return (
    <ul className="entries team-rules" aria-label="Rules">
      {rules.map(({ name, status, why, violations, notes, file, range }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a rule may share its name with the file
        <li key={index}>
          <Mark tone={STATUSES[status][0]}>{STATUSES[status][1]}</Mark>
          <div>
            <p>
              <strong>{name}</strong> <span className="quiet">{why}</span>{' '}
              <PlaceLink to={file && range ? { file, range } : undefined} />
            </p>
            <Holders label={`Agents that break ${name}`} holders={violations} />
            <Notes of={{ certain: status !== 'unknown', notes }} />
          </div>
        </li>
      ))}
    </ul>
  );
}
