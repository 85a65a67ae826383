import type { Access } from 'agent-remit';

/** Names the list of the answer that keeps a permission from being used. */
export function obstacleTo(name: string, { humanOnly, blocked, effective, ceiling }: Access): string | undefined {
  if (humanOnly.includes(name)) return 'human-only';
  if (blocked.includes(name)) return 'no repository';
  if (effective.includes(name)) return undefined;
  return ceiling.includes(name) ? 'not held' : 'above ceiling';
}
