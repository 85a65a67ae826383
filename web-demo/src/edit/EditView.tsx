import { useToolDecision, useValidation } from 'agent-remit/react';
import { AgentCard } from '../access/AgentCard';
import { AgentPicker, NoAgents } from '../access/AgentPicker';
import { ToolTrial } from '../access/ToolTrial';
import { Editor } from '../editor/Editor';
import { agentOptions } from '../state/choices';
import { useWorkspace } from '../state/workspace';
import { Panel } from '../ui/Panel';
import { FileActions } from './FileActions';
import { FileList } from './FileList';
import { Problems } from './Problems';

export function EditView() {
  const { project, file, agent, choices } = useWorkspace();
  const report = useValidation(project);
  const call = { tool: choices.tool, input: choices.input };
  const decision = useToolDecision(project, agent, call, agentOptions(choices));

  return (
    <div className="edit">
      <FileList diagnostics={report.value?.diagnostics ?? []} />
      <div className="stack">
        <Panel title={file} className="source" aside={<FileActions />}>
          <Editor decidingRule={decision.value?.checks[0]?.location} />
        </Panel>
        <Problems report={report} />
      </div>
      {agent === undefined ? (
        <NoAgents />
      ) : (
        <div className="stack">
          <Panel title="Try a tool call" aside={<AgentPicker agent={agent} />}>
            <ToolTrial agent={agent} decision={decision} isBrief />
          </Panel>
          <AgentCard agent={agent} isBrief />
        </div>
      )}
    </div>
  );
}
