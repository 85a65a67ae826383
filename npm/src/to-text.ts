// Turns values from a caller's code, which may be anything at all, into text.

/** `undefined` for what JSON cannot hold, such as a cycle. */
export function toJson(value: unknown): string | undefined {
  try {
    return JSON.stringify(value);
  } catch {
    return undefined;
  }
}

/** What was thrown, as short, well-formed text for a record or a message. */
export function describeThrown(thrown: unknown): string {
  const text = thrown instanceof Error ? String(thrown.message) : typeof thrown === 'string' ? thrown : toJson(thrown);
  return (text ?? 'An unknown error.').slice(0, 2000).replace(/\p{Surrogate}/gu, '\ufffd');
}
