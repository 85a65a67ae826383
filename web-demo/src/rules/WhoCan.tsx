import type { Query } from 'agent-remit';
import { attempt } from '../attempt';
import type { Choices } from '../state/choices';
import { useChoice } from '../state/use-choice';
import { useWorkspace } from '../state/workspace';
import { Fault } from '../ui/Fault';
import { Select, TextField } from '../ui/fields';
import { Mark } from '../ui/Mark';
import { Panel } from '../ui/Panel';
import { Holders } from './Holders';

interface Kind {
  label: string;
  field: string;
  /** What the field starts with. */
  sample: string;
  query(text: string): Query;
}

const call = (tool: string) => (text: string) => ({ tool, input: text || undefined });

const KINDS: Record<Choices['whoKind'], Kind> = {
  bash: { label: 'Run a command', field: 'Command, with * for any text', sample: 'git *', query: call('bash') },
  read: { label: 'Read a file', field: 'Path, with * for any text', sample: '*.env', query: call('read') },
  edit: { label: 'Edit a file', field: 'Path, with * for any text', sample: '*.md', query: call('edit') },
  connector: {
    label: 'Call a connector',
    field: 'Connector, or connector.tool',
    sample: '',
    query(text) {
      const [connector, ...tool] = text.split('.');
      return { connector, tool: tool.join('.') || undefined };
    },
  },
  secret: { label: 'Receive a secret', field: 'Secret', sample: '', query: (secret) => ({ secret }) },
  permission: {
    label: 'Hold a permission',
    field: 'Permission',
    sample: 'project.gitops.push',
    query: (permission) => ({ permission }),
  },
};

export function WhoCan() {
  const workspace = useWorkspace();
  const { project, choices } = workspace;
  const { field, query } = KINDS[choices.whoKind];
  const asked = query(choices.whoText.trim());
  const isBlank = Object.values(asked).includes('');
  const { value: holders, error } = attempt(() => (isBlank ? undefined : project.who(asked)));

  function choose(whoKind: Choices['whoKind']) {
    const { connectors, secrets } = project.resources();
    const [own] = whoKind === 'connector' ? connectors : secrets;
    workspace.choose({ whoKind, whoText: KINDS[whoKind].sample || (own?.name ?? '') });
  }

  return (
    <Panel title="Who can…?">
      <div className="fields">
        <Select label="Question" labelOf={(kind) => KINDS[kind].label} {...useChoice('whoKind')} onChange={choose} />
        <TextField label={field} value={choices.whoText} onChange={(whoText) => workspace.choose({ whoText })} isCode />
      </div>
      <Fault error={error} />
      <p role="status" className={holders?.length ? 'unseen' : undefined}>
        {holders?.length === 0 ? <Mark tone="good">No agent can</Mark> : holders && `${holders.length} found`}
      </p>
      {holders && <Holders label="Agents that can" holders={holders} />}
    </Panel>
  );
}
