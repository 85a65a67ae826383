import { type Access, type Granted, permissions, type UnusableReason } from 'agent-remit';
import { useAgentAccess } from 'agent-remit/react';
import { agentOptions, CEILINGS } from '../state/choices';
import { useWorkspace } from '../state/workspace';
import { Fault } from '../ui/Fault';
import { Mark } from '../ui/Mark';
import { Notes } from '../ui/Notes';
import { Panel } from '../ui/Panel';

const GRANTS = {
  connectors: 'Connectors',
  secrets: 'Secrets',
  apps: 'Apps',
  tools: 'Tools',
  skills: 'Skills',
  subagents: 'Subagents',
} as const;

const REASONS: Record<UnusableReason, string> = {
  'human-only': 'human-only',
  'above-ceiling': 'above ceiling',
  'not-declared': 'needs a declared agent',
  'no-repository': 'no repository',
};

/** With `isBrief` it stands beside the editor, and leaves out the counts and the grants that are empty. */
export function AgentCard({ agent, isBrief = false }: { agent: string; isBrief?: boolean }) {
  const { project, choices } = useWorkspace();
  const { value: access, error } = useAgentAccess(project, agent, agentOptions(choices));
  const isKnown = access?.standing !== 'unknown';
  const doubt = access && !(isKnown && access.certain) && (
    <Mark tone="doubt">{isKnown ? 'Not certain' : 'Unknown'}</Mark>
  );
  return (
    <Panel title="What this agent can do" className="agent-card" aside={doubt}>
      <Fault error={error} />
      {access && doubt && <Notes of={access} />}
      {access && isKnown && (
        <>
          {!isBrief && <Tally access={access} />}
          {isBrief && choices.ceiling !== 'default' && (
            <p className="quiet">Ceiling, as chosen in Access: {CEILINGS[choices.ceiling]}</p>
          )}
          <Permissions access={access} />
          <Grants access={access} showsEmpty={!isBrief} />
        </>
      )}
      {access && !doubt && <Notes of={access} />}
    </Panel>
  );
}

function Tally({ access }: { access: Access }) {
  const { declared, ceiling, humanOnly, effective } = access;
  const isCeilingKnown = useWorkspace().choices.ceiling !== 'unknown';
  const figures = [
    ['Declared', declared === 'all' ? 'all' : declared.length, 'in the manifest'],
    ['Ceiling', isCeilingKnown ? ceiling.length : '?', 'the most it may get'],
    ['Human-only', humanOnly.length, 'never for an agent'],
    ['Effective', effective.length, 'what it holds'],
  ] as const;
  return (
    <dl className="tally">
      {figures.map(([name, figure, meaning]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>
            {figure} <small>{meaning}</small>
          </dd>
        </div>
      ))}
    </dl>
  );
}

function Permissions({ access }: { access: Access }) {
  const { project } = useWorkspace();
  const isDeclared = (name: string) => access.declared === 'all' || access.declared.includes(name);
  const listed = permissions(project.format).filter(({ name }) => isDeclared(name) || access.effective.includes(name));
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a long list scrolls, and the keyboard must reach it
    <ul className="permissions" aria-label="Permissions" tabIndex={0}>
      {listed.map(({ name, meaning }) => {
        const unusable = access.unusable.find(({ permission }) => permission === name);
        const obstacle = unusable && REASONS[unusable.reason];
        return (
          <li key={name} title={meaning}>
            <Mark tone={obstacle ? 'bad' : 'good'}>
              <span className="unseen">{obstacle ? 'Lacks' : 'Holds'}</span>
            </Mark>
            <code>{name}</code>
            <span className="quiet">{obstacle ?? (isDeclared(name) ? '' : 'held without a grant')}</span>
          </li>
        );
      })}
    </ul>
  );
}

function Grants({ access, showsEmpty }: { access: Access; showsEmpty: boolean }) {
  const rows = Object.entries(GRANTS).flatMap(([key, label]) => {
    const granted = access[key as keyof typeof GRANTS];
    const isEmpty = Array.isArray(granted) && granted.length === 0;
    return granted === undefined || (isEmpty && !showsEmpty) ? [] : [[label, describe(granted)]];
  });
  if (showsEmpty) rows.push(['Repository', access.repositoryAccess ? 'on' : 'off']);
  if (access.shellCommands.length > 0) rows.push(['Also runs', access.shellCommands.join('; ')]);
  return (
    <dl className="facts">
      {rows.map(([label, text]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{text}</dd>
        </div>
      ))}
    </dl>
  );
}

function describe(granted: Granted): string {
  if (granted === 'all') return 'all';
  return Array.isArray(granted) ? granted.join(', ') || 'none' : `all but ${granted.exclude.join(', ')}`;
}
