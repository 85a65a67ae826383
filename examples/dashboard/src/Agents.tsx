import { useQuery } from '@tanstack/react-query';
import { openProject } from 'agent-remit';
import { useState } from 'react';
import { Grants } from './Grants';
import { project } from './kortix';

async function load() {
  const saved = openProject({});
  const { unreadable } = await project.fill(saved, { review: true });
  return { saved, unreadable };
}

export function Agents() {
  const { data, error, refetch } = useQuery({ queryKey: ['project'], queryFn: load });
  const [picked, setPicked] = useState<string>();
  const agents = data?.saved.agents().filter(({ isBuiltIn }) => !isBuiltIn) ?? [];
  const agent = agents.find(({ name }) => name === picked) ?? agents[0];
  return (
    <section aria-labelledby="agents">
      <h2 id="agents">Agents</h2>
      {error && <p role="alert">{error.message}</p>}
      {data && data.unreadable.length > 0 && <p role="alert">You may not read {data.unreadable.join(', ')}.</p>}
      {data && agent && (
        <>
          <p>
            <label htmlFor="agent">Agent</label>{' '}
            <select id="agent" value={agent.name} onChange={(event) => setPicked(event.target.value)}>
              {agents.map(({ name }) => (
                <option key={name}>{name}</option>
              ))}
            </select>{' '}
            <small>{agent.description}</small>
          </p>
          <Grants key={agent.name} saved={data.saved} agent={agent.name} reload={refetch} />
        </>
      )}
    </section>
  );
}
