import { checkString } from './arguments.js';
import type { Core } from './handle.js';
import type { Call } from './types.js';

export function readSession(core: Core, text: string): Call[] {
  checkString(text, 'text');
  // One character past the limit is enough to be refused, so the rest is never copied.
  return core.call((glue) => glue.readCalls(text.slice(0, glue.maxSessionBytes() + 1)));
}
