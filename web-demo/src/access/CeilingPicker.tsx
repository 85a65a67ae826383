import { CEILINGS, OPTIONS } from '../state/choices';
import { useWorkspace } from '../state/workspace';
import { Select } from '../ui/fields';

export function CeilingPicker({ hint }: { hint: string }) {
  const workspace = useWorkspace();
  return (
    <Select
      label="Ceiling"
      hint={hint}
      value={workspace.choices.ceiling}
      options={OPTIONS.ceiling}
      labelOf={(ceiling) => CEILINGS[ceiling]}
      onChange={(ceiling) => workspace.choose({ ceiling })}
    />
  );
}
