import type { GateDecision } from '../generated/gate.js';
import { Catalog } from './catalog.js';
import type { ActionDefinitions, NoActions } from './definition.js';
import { readPolicy } from './input.js';
import type { GateModes, Proposal } from './types.js';

/**
 * What a gate with these modes and actions would decide, before its hooks. It needs no store and no executors, so a
 * settings page can call it as the owner edits. It enforces nothing.
 */
export function preview<const Inputs = NoActions>(
  proposal: Omit<Proposal, 'key'> & { modes: GateModes; actions?: ActionDefinitions<Inputs> },
): GateDecision {
  const catalog = new Catalog(proposal?.actions);
  const { request } = catalog.readAtOnce({ ...proposal, key: 'preview' });
  return catalog.preview(readPolicy(proposal.modes), request, true);
}
