import type { Check, Explanation, ToolRule } from 'agent-remit';
import type { Live } from 'agent-remit/react';
import { useWorkspace } from '../state/workspace';
import { Fault } from '../ui/Fault';
import { Select, TextField } from '../ui/fields';
import { ActionMark } from '../ui/Mark';
import { Notes } from '../ui/Notes';
import { PlaceLink } from '../ui/PlaceLink';
import { Prose } from '../ui/Prose';
import { harnessName } from '../ui/words';
import { Outcome } from './Outcome';

const MOST_SHOWN = 50;

interface Props {
  agent: string;
  decision: Live<Explanation>;
  /** Gives each rule without the sentence that explains it. */
  isBrief?: boolean;
}

export function ToolTrial({ agent, decision: { value, error }, isBrief = false }: Props) {
  const workspace = useWorkspace();
  const { project, choices } = workspace;
  const tools = project.agent(agent, { harness: choices.harness }).toolbox().tools;

  return (
    <>
      <div className="fields call">
        <Select
          label="Tool"
          value={choices.tool}
          options={tools.map(({ name }) => name)}
          onChange={(tool) => workspace.choose({ tool })}
        />
        <TextField
          label="Input"
          value={choices.input}
          onChange={(input) => workspace.choose({ input })}
          rows={1}
          isCode
        />
      </div>
      <Fault error={error} />
      {value && (
        <>
          <Outcome of={value}>
            {value.otherHarness && (
              <span className="quiet">
                That is on {harnessName(value.harness)}. On {harnessName(value.harness === 'pi' ? 'opencode' : 'pi')}:{' '}
                <ActionMark action={value.otherHarness} certain={value.certain} />
              </span>
            )}
          </Outcome>
          <ul className="entries checks" aria-label="Checks">
            {value.checks.slice(0, MOST_SHOWN).map((check, index) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: one line can make the same check twice
              <CheckRow key={index} check={check} certain={value.certain} isBrief={isBrief} />
            ))}
            {value.checks.length > MOST_SHOWN && (
              <li className="quiet">And {value.checks.length - MOST_SHOWN} more.</li>
            )}
          </ul>
          {value.certain && <Notes of={value} />}
        </>
      )}
    </>
  );
}

function CheckRow({ check, certain, isBrief }: { check: Check; certain: boolean; isBrief: boolean }) {
  const { action, subject, name, rule, message, location, outranked } = check;
  return (
    <li>
      <ActionMark action={action} certain={certain} />
      <div>
        <code className="subject">{subject ?? name}</code>
        <p className="quiet">
          {isBrief && rule && location ? <Rule rule={rule} /> : <Prose text={message} />} <PlaceLink to={location} />
        </p>
        {!isBrief && outranked.length > 0 && (
          <p className="quiet">
            It outranks <Prose text={outranked.map((other) => `\`${spell(other)}\``).join(', ')} />
          </p>
        )}
      </div>
    </li>
  );
}

function Rule({ rule }: { rule: ToolRule }) {
  return (
    <>
      by <code>{spell(rule)}</code>
    </>
  );
}

function spell({ key, pattern, action }: ToolRule): string {
  return `${JSON.stringify(pattern ?? key)}: ${action}`;
}
