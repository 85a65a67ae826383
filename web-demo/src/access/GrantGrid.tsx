import type { GrantCell, GrantRow } from 'agent-remit';
import { useState } from 'react';
import { attempt } from '../attempt';
import { agentOptions } from '../state/choices';
import { useWorkspace } from '../state/workspace';
import { Fault } from '../ui/Fault';
import { Checkbox } from '../ui/fields';
import { Notes } from '../ui/Notes';
import { Panel } from '../ui/Panel';
import { PlaceLink } from '../ui/PlaceLink';
import { GrantTable } from './GrantTable';

export function GrantGrid() {
  const { project, choices } = useWorkspace();
  const { agents, rows } = project.grantTable({ ceiling: agentOptions(choices).ceiling });
  const [showsAll, setShowsAll] = useState(false);
  // A row stays once it is touched, so that it does not vanish from under the pointer.
  const [touched, setTouched] = useState<{ row: GrantRow; cell: GrantCell }[]>([]);
  const [error, setError] = useState<unknown>();

  function toggle(row: GrantRow, cell: GrantCell) {
    const { error } = attempt(() =>
      project.apply(project.edits.setGranted(cell.agent, row.key, row.name, !cell.isGranted)),
    );
    setError(error);
    if (!error) setTouched([...touched, { row, cell }]);
  }

  const [first] = agents;
  if (first === undefined) {
    return (
      <Panel title="Grants">
        <LeftOut shown={agents} />
      </Panel>
    );
  }

  const readOnly = attempt(() => project.agentBlock(first)).error as Error | undefined;
  const last = touched.at(-1);
  const invitation = readOnly?.message ?? 'A tick edits the manifest.';
  return (
    <Panel title="Grants" aside={<Checkbox label="Show unused" value={showsAll} onChange={setShowsAll} />}>
      <div className="last-edit">
        <p className="quiet" role="status">
          {last && agents.includes(last.cell.agent) ? <LastEdit {...last} /> : invitation}
        </p>
        <Fault error={error} />
      </div>
      <GrantTable
        agents={agents}
        rows={rows.filter((row) => showsAll || row.isInUse || touched.some((past) => past.row.name === row.name))}
        showsMeanings={showsAll}
        onToggle={readOnly ? undefined : toggle}
      />
      <LeftOut shown={agents} />
    </Panel>
  );
}

function LastEdit({ row, cell }: { row: GrantRow; cell: GrantCell }) {
  const { sources } = useWorkspace().project.agent(cell.agent).access();
  return (
    <>
      {cell.isGranted ? 'Took' : 'Granted'} <code>{row.name}</code> {cell.isGranted ? 'from' : 'to'} {cell.agent}.{' '}
      <PlaceLink to={sources.find(({ key }) => key === row.key)} />
    </>
  );
}

function LeftOut({ shown }: { shown: string[] }) {
  const { project } = useWorkspace();
  if (!project.readable) return <p className="empty">The manifest cannot be read. Edit shows why.</p>;
  const notes = project
    .agents()
    .filter(({ name }) => !shown.includes(name))
    .map(({ name, stopped }) => `\`${name}\` is left out. ${stopped ?? 'The manifest does not set its grants.'}`);
  return <Notes of={{ certain: true, notes }} />;
}
