import type { ActionKind } from 'agent-remit/gate';
import { OPTIONS } from '../state/choices';
import { useWorkspace } from '../state/workspace';
import { Segments } from '../ui/fields';
import { Panel } from '../ui/Panel';
import { capitalised } from '../ui/words';

const KINDS: [ActionKind, string][] = [
  ['nobody_else', 'It affects nobody else'],
  ['others_affected', 'It affects other people'],
  ['irreversible', 'It cannot be undone'],
  ['money', 'It spends money'],
];

export function Modes() {
  const workspace = useWorkspace();
  return (
    <Panel title="Modes" className="modes" aside={<p className="quiet">The strictest that applies decides.</p>}>
      {KINDS.map(([kind, label]) => (
        <Segments
          key={kind}
          label={label}
          value={workspace.choices[kind]}
          options={OPTIONS[kind]}
          labelOf={capitalised}
          onChange={(mode) => workspace.choose({ [kind]: mode })}
        />
      ))}
    </Panel>
  );
}
