import type { Gains, ReachRoute } from 'agent-remit';
import { agentOptions } from '../state/choices';
import { useWorkspace } from '../state/workspace';
import { Mark } from '../ui/Mark';
import { Notes } from '../ui/Notes';
import { Panel } from '../ui/Panel';
import { PlaceLink } from '../ui/PlaceLink';
import { Prose } from '../ui/Prose';
import { ReachPicture } from './ReachPicture';

export function Reach({ agent }: { agent: string }) {
  const { project, choices } = useWorkspace();
  const names = project.agents().map(({ name }) => name);
  const { ceiling, harness } = agentOptions(choices);
  const ceilings = ceiling && Object.fromEntries(names.map((name) => [name, ceiling]));
  const reach = project.reach({ harness, ceilings });
  const own = reach.agents.find((entry) => entry.agent === agent);

  return (
    <Panel title="Indirect reach" aside={!reach.certain && <Mark tone="doubt">Not certain</Mark>}>
      <ReachPicture agents={names} reach={reach.agents} chosen={agent} />
      {own ? (
        <ul className="entries routes">
          {own.routes.map((route) => (
            <Route key={route.kind} route={route} />
          ))}
        </ul>
      ) : (
        reach.certain && <p className="quiet">No route leads from {agent} to another agent.</p>
      )}
      <Notes of={{ certain: reach.certain, notes: [...(own?.notes ?? []), ...reach.notes] }} />
    </Panel>
  );
}

function Route({ route: { agents, message, remedy, gains, source } }: { route: ReachRoute }) {
  const gained = listOf(gains);
  return (
    <li>
      <div>
        <p>
          <strong>To {agents.join(', ')}.</strong> <Prose text={message} /> <PlaceLink to={source} />
        </p>
        {gained && (
          <p>
            Within reach: <Prose text={gained} />.
          </p>
        )}
        <p className="quiet">
          To close it: <Prose text={remedy} />
        </p>
      </div>
    </li>
  );
}

function listOf(gains: Gains): string {
  return Object.entries(gains)
    .flatMap(([kind, names]: [string, 'all' | string[]]) =>
      names === 'all' ? [`all ${kind}`] : names.map((name) => `\`${name}\``),
    )
    .join(', ');
}
