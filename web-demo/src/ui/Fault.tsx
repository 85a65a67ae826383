import { Mark } from './Mark';
import { Prose } from './Prose';

/** A sentence, a thrown error or a host's refusal. Only Kortix's codes are shown: one can look them up. */
export function Fault({ error, label = 'Problem' }: { error: unknown; label?: string }) {
  if (error === undefined || error === null) return null;
  const { message = String(error), code, status } = error as { message?: string; code?: unknown; status?: unknown };
  return (
    <p className="fault" role="alert">
      <Mark tone="bad">{label}</Mark> <Prose text={message} />{' '}
      {typeof code === 'string' && status !== undefined && <code className="tag">{code}</code>}
    </p>
  );
}
