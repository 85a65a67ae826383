import { CEILINGS, OPTIONS } from '../state/choices';
import { useWorkspace } from '../state/workspace';
import { Select } from '../ui/fields';

export function CeilingPicker() {
  const workspace = useWorkspace();
  return (
    <Select
      label="Ceiling"
      hint="The role that caps its permissions"
      value={workspace.choices.ceiling}
      options={OPTIONS.ceiling}
      labelOf={(ceiling) => CEILINGS[ceiling]}
      onChange={(ceiling) => workspace.choose({ ceiling })}
    />
  );
}
