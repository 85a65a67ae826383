import { type Access, type Agent, type AgentOptions, type Project, permissions } from 'agent-remit';
import { obstacleTo } from './obstacle';

export type GrantKey = 'kortix_permissions' | 'connectors' | 'secrets';

export interface Cell {
  agent: string;
  isGranted: boolean;
  /** Why what the agent holds is not what the tick says. */
  remark?: string;
}

export interface Row {
  key: GrantKey;
  name: string;
  meaning?: string;
  /** The project declares it, or some agent holds it or asks for it. */
  isInUse: boolean;
  cells: Cell[];
}

interface Column {
  agent: Agent;
  access: Access;
}

/** The agents that the manifest governs, against all that it can grant them. */
export function grantRows(project: Project, options: AgentOptions): { agents: string[]; rows: Row[] } {
  const columns = project
    .agents()
    .map(({ name }) => project.agent(name, options))
    .map((agent) => ({ agent, access: agent.access() }))
    .filter(({ access }) => access.standing === 'governed');

  function row(key: GrantKey, name: string, isOwn: boolean, cell: (column: Column) => Omit<Cell, 'agent'>): Row {
    const cells = columns.map((column) => ({ agent: column.agent.name, ...cell(column) }));
    return { key, name, cells, isInUse: isOwn || cells.some(({ isGranted, remark }) => isGranted || remark) };
  }

  const { connectors, secrets } = project.resources();
  const rows = [
    ...permissions(project.format)
      .filter(({ humanOnly }) => !humanOnly)
      .map(({ name, meaning }) => ({
        ...row('kortix_permissions', name, false, ({ access }) => permissionCell(name, access)),
        meaning,
      })),
    ...connectors.map(({ name, builtIn }) =>
      row('connectors', name, !builtIn, ({ agent }) => ({
        isGranted:
          agent.explainConnector({ connector: name, tool: 'any', risk: 'read' }).code !== 'connector_not_assigned',
      })),
    ),
    ...secrets.map(({ name }) =>
      row('secrets', name, true, ({ agent }) => ({ isGranted: agent.receivesSecret(name).allowed })),
    ),
  ];
  return { agents: columns.map(({ agent }) => agent.name), rows };
}

function permissionCell(name: string, access: Access): Omit<Cell, 'agent'> {
  const isGranted = access.declared === 'all' || access.declared.includes(name);
  const obstacle = obstacleTo(name, access);
  if (isGranted) return { isGranted, remark: obstacle };
  return { isGranted, remark: obstacle ? undefined : 'held anyway' };
}
