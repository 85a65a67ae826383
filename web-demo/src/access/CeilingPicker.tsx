import { CEILINGS } from '../state/choices';
import { useChoice } from '../state/use-choice';
import { Select } from '../ui/fields';

export function CeilingPicker() {
  const hint = 'The role that caps its permissions';
  return <Select label="Ceiling" hint={hint} labelOf={(name) => CEILINGS[name]} {...useChoice('ceiling')} />;
}
