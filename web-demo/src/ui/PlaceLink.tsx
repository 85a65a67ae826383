import type { Location } from 'agent-remit';
import { useWorkspace } from '../state/workspace';

/** A file and line, which opens in the editor. */
export function PlaceLink({ to }: { to: Location | undefined }) {
  const workspace = useWorkspace();
  if (!to) return null;
  return (
    <button type="button" className="place" onClick={() => workspace.reveal(to)}>
      {to.file}:{to.range.start.line}
    </button>
  );
}
