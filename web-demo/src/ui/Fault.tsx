import { Mark } from './Mark';
import { Prose } from './Prose';

/** A thrown error or a host's refusal, with its code if it has one. */
export function Fault({ error, label = 'Problem' }: { error: unknown; label?: string }) {
  if (error === undefined || error === null) return null;
  const { message = String(error), code } = error as { message?: string; code?: unknown };
  return (
    <p className="fault" role="alert">
      <Mark tone="bad">{label}</Mark> <Prose text={message} />{' '}
      {typeof code === 'string' && <code className="tag">{code}</code>}
    </p>
  );
}
