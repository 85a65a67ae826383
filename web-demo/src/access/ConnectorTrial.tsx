import { attempt } from '../attempt';
import { agentOptions, OPTIONS } from '../state/choices';
import { useWorkspace } from '../state/workspace';
import { Fault } from '../ui/Fault';
import { Select, TextField } from '../ui/fields';
import { Notes } from '../ui/Notes';
import { PlaceLink } from '../ui/PlaceLink';
import { Prose } from '../ui/Prose';
import { Outcome } from './Outcome';

export function ConnectorTrial({ agent }: { agent: string }) {
  const workspace = useWorkspace();
  const { project, choices } = workspace;
  const connectors = project.resources().connectors.map(({ name }) => name);
  const connector = choices.connector || (connectors[0] ?? '');
  const args = attempt(() => JSON.parse(choices.args.trim() || '{}')).value;
  const fault = faultOf(connector, choices.connectorTool, args);
  const { value: decision, error = fault } = attempt(() => {
    const call = { connector, tool: choices.connectorTool, risk: choices.risk, args };
    return fault ? undefined : project.agent(agent, agentOptions(choices)).explainConnector(call);
  });

  return (
    <>
      <div className="fields">
        <Select
          label="Connector"
          value={connector}
          options={connectors}
          onChange={(name) => workspace.choose({ connector: name })}
        />
        <TextField
          label="Its tool"
          value={choices.connectorTool}
          onChange={(connectorTool) => workspace.choose({ connectorTool })}
          isCode
        />
      </div>
      <div className="fields">
        <Select
          label="Risk"
          value={choices.risk}
          options={OPTIONS.risk}
          onChange={(risk) => workspace.choose({ risk })}
        />
        <TextField
          label="Arguments, as JSON"
          value={choices.args}
          onChange={(args) => workspace.choose({ args })}
          isCode
        />
      </div>
      <Fault error={error} />
      {decision && (
        <>
          <Outcome of={decision} />
          <p>
            <Prose text={decision.message} /> <PlaceLink to={decision.source} />
          </p>
          {decision.remedy && (
            <p className="quiet">
              <Prose text={decision.remedy} />
            </p>
          )}
          {decision.certain && <Notes of={decision} />}
        </>
      )}
    </>
  );
}

function faultOf(connector: string, tool: string, args: unknown): string | undefined {
  if (connector === '') return 'The project has no connector to call.';
  if (tool.trim() === '') return "Name one of the connector's tools, such as `items.list`.";
  const isRecord = typeof args === 'object' && args !== null && !Array.isArray(args);
  return isRecord ? undefined : 'Write the arguments as a JSON object, such as `{"id": 7}`.';
}
