import { useEffect } from 'react';
import { useWorkspace } from '../state/workspace';
import { Select } from '../ui/fields';
import { Panel } from '../ui/Panel';

export function AgentPicker({ agent }: { agent: string }) {
  const workspace = useWorkspace();
  const names = workspace.project.agents().map(({ name }) => name);
  const isUnchosen = workspace.choices.agent === '';

  // Once named, the agent stays in view while the manifest is too broken to list it.
  useEffect(() => {
    if (isUnchosen) workspace.choose({ agent });
  }, [workspace, isUnchosen, agent]);

  return <Select label="Agent" value={agent} options={names} onChange={(name) => workspace.choose({ agent: name })} />;
}

export function NoAgents() {
  return (
    <Panel title="No agents">
      <p className="quiet">The manifest declares no agent that can be read. Add one, and its access appears here.</p>
    </Panel>
  );
}
