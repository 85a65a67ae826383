import type { AgentReach } from 'agent-remit';

const LINES = {
  alone: 'by itself',
  person: 'with a person behind it',
  chain: 'through another agent',
};

interface Link {
  from: string;
  to: string;
  line: keyof typeof LINES;
}

function linksOf({ agent, reaches, routes }: AgentReach): Link[] {
  return reaches.map((to) => {
    // A subagent's route runs the other way: it lends no grants to its caller.
    const direct = routes.filter(({ kind, agents }) => kind !== 'subagent' && agents.includes(to));
    if (direct.length === 0) return { from: agent, to, line: 'chain' };
    return { from: agent, to, line: direct.every(({ needsPerson }) => needsPerson) ? 'person' : 'alone' };
  });
}

/** Each agent on the left, joined to those on the right whose grants its work can run with. */
export function ReachPicture({ agents, reach, chosen }: { agents: string[]; reach: AgentReach[]; chosen: string }) {
  const links = reach.flatMap(linksOf);
  const rows = new Map(agents.map((agent, index) => [agent, index + 0.5]));
  const reached = links.filter(({ from }) => from === chosen).map(({ to }) => to);
  const description = links.map(({ from, to, line }) => `${from} reaches ${to} ${LINES[line]}`).join('; ');

  return (
    <figure className="reach">
      <div className="reach-picture" role="img" aria-label={description || 'No agent reaches another'}>
        <Column title="The work of" agents={agents} marked={[chosen]} />
        <svg
          className="links"
          viewBox={`0 0 2 ${agents.length}`}
          preserveAspectRatio="none"
          style={{ height: `calc(var(--row) * ${agents.length})` }}
          aria-hidden="true"
        >
          {links.map(({ from, to, line }) => (
            <path
              key={`${from} ${to}`}
              className={from === chosen ? `${line} marked` : line}
              d={`M0 ${rows.get(from)} C1 ${rows.get(from)} 1 ${rows.get(to)} 2 ${rows.get(to)}`}
            />
          ))}
        </svg>
        <Column title="can run as" agents={agents} marked={reached} />
      </div>
      <figcaption>
        {Object.entries(LINES).map(([line, meaning]) => (
          <span key={line}>
            <svg className="key" viewBox="0 0 24 4" aria-hidden="true">
              <path className={line} d="M0 2h24" />
            </svg>
            {meaning}
          </span>
        ))}
      </figcaption>
    </figure>
  );
}

function Column({ title, agents, marked }: { title: string; agents: string[]; marked: string[] }) {
  return (
    <div>
      <p className="quiet">{title}</p>
      {agents.map((agent) => (
        <p key={agent} className={marked.includes(agent) ? 'node marked' : 'node'}>
          {agent}
        </p>
      ))}
    </div>
  );
}
