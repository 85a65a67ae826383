import { useChoice } from '../state/use-choice';
import { Segments } from '../ui/fields';
import { harnessName } from '../ui/words';

export function HarnessPicker() {
  return (
    <Segments label="Harness" hint="The program that runs the agent" labelOf={harnessName} {...useChoice('harness')} />
  );
}
