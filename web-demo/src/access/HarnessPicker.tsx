import { OPTIONS } from '../state/choices';
import { useWorkspace } from '../state/workspace';
import { Segments } from '../ui/fields';
import { harnessName } from '../ui/words';

export function HarnessPicker() {
  const workspace = useWorkspace();
  return (
    <Segments
      label="Harness"
      hint="The program that runs the agent"
      value={workspace.choices.harness}
      options={OPTIONS.harness}
      labelOf={harnessName}
      onChange={(harness) => workspace.choose({ harness })}
    />
  );
}
