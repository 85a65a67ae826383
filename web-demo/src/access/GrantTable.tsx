import type { GrantCell, GrantRemark, GrantRow } from 'agent-remit';
import { Prose } from '../ui/Prose';

const GROUPS: Record<GrantRow['key'], string> = {
  kortix_permissions: 'Permissions',
  connectors: 'Connectors',
  secrets: 'Secrets',
};

const REMARKS: Record<GrantRemark, string> = {
  'above-ceiling': 'above ceiling',
  'no-repository': 'no repository',
  'held-anyway': 'held anyway',
};

interface RowsProps {
  rows: GrantRow[];
  showsMeanings: boolean;
  /** Without it, the table is read-only. */
  onToggle?(row: GrantRow, cell: GrantCell): void;
}

export function GrantTable({ agents, rows, ...rest }: RowsProps & { agents: string[] }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a wide table scrolls, and the keyboard must reach it
    <div className="scrolls" tabIndex={0}>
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
          <Group key={key} title={title} rows={rows.filter((row) => row.key === key)} {...rest} />
        ))}
      </table>
    </div>
  );
}

function Group({ title, rows, showsMeanings, onToggle }: RowsProps & { title: string }) {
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
            <DottedName name={row.name} />
            {showsMeanings && row.meaning && (
              <small>
                <Prose text={row.meaning} />
              </small>
            )}
          </th>
          {row.cells.map((cell) => (
            <td key={cell.agent}>
              <label>
                <input
                  type="checkbox"
                  aria-label={[`${row.name} for ${cell.agent}`, cell.remark && REMARKS[cell.remark]]
                    .filter(Boolean)
                    .join(', ')}
                  checked={cell.isGranted}
                  disabled={!onToggle}
                  onChange={() => onToggle?.(row, cell)}
                />
                {cell.remark && (
                  <small className={cell.isGranted ? 'withheld' : undefined}>{REMARKS[cell.remark]}</small>
                )}
              </label>
            </td>
          ))}
        </tr>
      ))}
    </tbody>
  );
}

/** On a narrow screen it breaks after a dot. */
function DottedName({ name }: { name: string }) {
  const parts = name.split(/(?<=\.)/);
  // biome-ignore lint/suspicious/noArrayIndexKey: a break has no identity but its place
  return <code>{parts.flatMap((part, index) => [part, <wbr key={index} />])}</code>;
}
