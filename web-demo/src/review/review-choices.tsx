import type { ReviewOptions } from 'agent-remit';
import { CeilingPicker } from '../access/CeilingPicker';
import { agentOptions } from '../state/choices';
import { useChoice } from '../state/use-choice';
import { useWorkspace, type Workspace } from '../state/workspace';
import { Segments, Select } from '../ui/fields';
import { harnessName } from '../ui/words';

/** Their names have a space, which no agent's can. */
const PEOPLE = new Map<string, 'manager' | 'member'>([
  ['a manager', 'manager'],
  ['a member', 'member'],
]);

/** Whoever merges does so with what they hold before the change. */
function mergersOf({ base }: Workspace): string[] {
  return [...base.agents().map(({ name }) => name), ...PEOPLE.keys()];
}

function mergerOf(workspace: Workspace): string {
  const mergers = mergersOf(workspace);
  return mergers.includes(workspace.choices.merger) ? workspace.choices.merger : (mergers[0] as string);
}

export function reviewOptions(workspace: Workspace): ReviewOptions {
  const { choices } = workspace;
  const merger = mergerOf(workspace);
  const role = PEOPLE.get(merger);
  return {
    actor: role ? { role } : { agent: merger, ceiling: agentOptions(choices).ceiling },
    harness: choices.reviewHarness === 'every' ? undefined : choices.reviewHarness,
  };
}

export function HarnessChoice() {
  return (
    <Segments
      label="Harness"
      hint="The program that runs the agents. Each reads their rules in its own way."
      labelOf={(harness) => (harness === 'every' ? 'Every harness' : harnessName(harness))}
      {...useChoice('reviewHarness')}
    />
  );
}

export function MergerChoice() {
  const workspace = useWorkspace();
  const merger = mergerOf(workspace);
  return (
    <div className="fields hinted">
      <Select
        label="Merged by"
        value={merger}
        options={mergersOf(workspace)}
        onChange={(name) => workspace.choose({ merger: name })}
      />
      {!PEOPLE.has(merger) && <CeilingPicker />}
    </div>
  );
}
