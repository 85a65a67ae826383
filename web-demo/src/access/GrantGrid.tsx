import { useState } from 'react';
import { agentOptions } from '../state/choices';
import { useWorkspace } from '../state/workspace';
import { Fault } from '../ui/Fault';
import { Checkbox } from '../ui/fields';
import { Panel } from '../ui/Panel';
import { PlaceLink } from '../ui/PlaceLink';
import { type Cell, type GrantKey, grantRows, type Row } from './grant-rows';
import { setGranted } from './set-granted';

const GROUPS: Record<GrantKey, string> = {
  kortix_permissions: 'Permissions',
  connectors: 'Connectors',
  secrets: 'Secrets',
};

export function GrantGrid() {
  const { project, choices } = useWorkspace();
  const { agents, rows } = grantRows(project, agentOptions(choices));
  const [showsAll, setShowsAll] = useState(false);
  // A row stays once it is touched, so that it does not vanish from under the pointer.
  const [touched, setTouched] = useState<{ row: Row; cell: Cell }[]>([]);
  const [error, setError] = useState<unknown>();

  function toggle(row: Row, cell: Cell) {
    try {
      setGranted(project, cell.agent, row.key, row.name, !cell.isGranted);
      setTouched([...touched, { row, cell }]);
      setError(undefined);
    } catch (thrown) {
      setError(thrown);
    }
  }

  const shown = rows.filter((row) => showsAll || row.isInUse || touched.some((past) => past.row.name === row.name));
  const last = touched.at(-1);
  return (
    <Panel title="Grants" aside={<Checkbox label="Show unused" value={showsAll} onChange={setShowsAll} />}>
      <p className="quiet" role="status">
        {last && agents.includes(last.cell.agent) ? <LastEdit {...last} /> : 'A tick edits the manifest.'}
      </p>
      <Fault error={error} />
      <div className="scrolls">
        <table className="grid">
          <thead>
            <tr>
              <td />
              {agents.map((agent) => (
                <th key={agent} scope="col">
                  {agent}
                </th>
              ))}
            </tr>
          </thead>
          {Object.entries(GROUPS).map(([key, title]) => (
            <Group key={key} title={title} rows={shown.filter((row) => row.key === key)} onToggle={toggle} />
          ))}
        </table>
      </div>
    </Panel>
  );
}

function LastEdit({ row, cell }: { row: Row; cell: Cell }) {
  const { sources } = useWorkspace().project.agent(cell.agent).access();
  return (
    <>
      {cell.isGranted ? 'Took' : 'Granted'} <code>{row.name}</code> {cell.isGranted ? 'from' : 'to'} {cell.agent}.{' '}
      <PlaceLink to={sources.find(({ key }) => key === row.key)} />
    </>
  );
}

function Group({ title, rows, onToggle }: { title: string; rows: Row[]; onToggle(row: Row, cell: Cell): void }) {
  const [first] = rows;
  if (!first) return null;
  return (
    <tbody>
      <tr>
        <th scope="rowgroup" colSpan={first.cells.length + 1}>
          {title}
        </th>
      </tr>
      {rows.map((row) => (
        <tr key={row.name}>
          <th scope="row" title={row.meaning}>
            <code>{row.name}</code>
          </th>
          {row.cells.map((cell) => (
            <td key={cell.agent}>
              <label>
                <input
                  type="checkbox"
                  aria-label={[`${row.name} for ${cell.agent}`, cell.remark].filter(Boolean).join(', ')}
                  checked={cell.isGranted}
                  onChange={() => onToggle(row, cell)}
                />
                {cell.remark && <small className={cell.isGranted ? 'withheld' : undefined}>{cell.remark}</small>}
              </label>
            </td>
          ))}
        </tr>
      ))}
    </tbody>
  );
}
