import { useToolDecision } from 'agent-remit/react';
import { agentOptions } from '../state/choices';
import { useChoice } from '../state/use-choice';
import { useWorkspace } from '../state/workspace';
import { Segments } from '../ui/fields';
import { Panel } from '../ui/Panel';
import { capitalised } from '../ui/words';
import { AgentCard } from './AgentCard';
import { AgentPicker, NoAgents } from './AgentPicker';
import { CeilingPicker } from './CeilingPicker';
import { ConnectorTrial } from './ConnectorTrial';
import { GrantGrid } from './GrantGrid';
import { HarnessPicker } from './HarnessPicker';
import { Reach } from './Reach';
import { SessionTrial } from './SessionTrial';
import { ToolTrial } from './ToolTrial';

/** The picture of reach grows with the square of their number. */
const MOST_AGENTS = 100;

export function AccessView() {
  const { project, agent, choices } = useWorkspace();
  const kindPicker = <Segments label="Kind of call" labelOf={capitalised} {...useChoice('callKind')} />;
  const call = { tool: choices.tool, input: choices.input };
  const decision = useToolDecision(project, agent, call, agentOptions(choices));
  if (agent === undefined) return <NoAgents />;

  const isCrowded = project.agents().length > MOST_AGENTS;
  return (
    <div className="stack">
      <div className="fields hinted">
        <AgentPicker agent={agent} />
        <CeilingPicker />
        <HarnessPicker />
      </div>
      <div className="halves">
        <div className="stack">
          <AgentCard agent={agent} />
          {isCrowded ? (
            <p className="empty">The grid and the picture of reach show at most {MOST_AGENTS} agents.</p>
          ) : (
            <GrantGrid />
          )}
        </div>
        <div className="stack">
          <Panel title="Try a call" aside={kindPicker}>
            {choices.callKind === 'tool' ? (
              <ToolTrial agent={agent} decision={decision} />
            ) : (
              <ConnectorTrial agent={agent} />
            )}
          </Panel>
          {!isCrowded && <Reach agent={agent} />}
          <SessionTrial agent={agent} />
        </div>
      </div>
    </div>
  );
}
