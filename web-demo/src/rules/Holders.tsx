import type { Holder } from 'agent-remit';
import { useWorkspace } from '../state/workspace';
import { ActionMark } from '../ui/Mark';
import { PlaceLink } from '../ui/PlaceLink';
import { Prose } from '../ui/Prose';

export function Holders({ label, holders }: { label: string; holders: Holder[] }) {
  const { project } = useWorkspace();
  return (
    <ul className="entries" aria-label={label}>
      {holders.map(({ agent, action, message, file, range, fix }) => (
        <li key={agent}>
          <ActionMark action={action} />
          <div>
            <p>
              <Prose text={message} /> <PlaceLink to={file && range ? { file, range } : undefined} />
            </p>
            {fix && (
              <p>
                <button type="button" className="mend" onClick={() => project.apply(fix.edits)}>
                  <Prose text={fix.title} />
                </button>
              </p>
            )}
          </div>
        </li>
      ))}
    </ul>
  );
}
