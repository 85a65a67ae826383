import { type Choices, OPTIONS } from './choices';
import { useWorkspace } from './workspace';

interface Bound<Value> {
  value: Value;
  options: readonly Value[];
  onChange(value: Value): void;
}

/** Binds a `Select` or `Segments` to one of the listed choices. */
export function useChoice<Name extends keyof typeof OPTIONS>(name: Name): Bound<Choices[Name]> {
  const workspace = useWorkspace();
  return {
    value: workspace.choices[name],
    options: OPTIONS[name] as readonly string[] as readonly Choices[Name][],
    onChange: (value) => workspace.choose({ [name]: value }),
  };
}
