import type { GateDecision } from '../generated/gate.js';
import { gateModule } from '../wasm/gate.js';
import { readPolicy, readProposal } from './input.js';
import type { GateModes, Proposal } from './types.js';

/**
 * What a gate with these modes would decide, before its hooks. It needs no store and no executors, so a settings
 * page can call it as the owner edits. It enforces nothing.
 */
export function preview(proposal: Omit<Proposal, 'key'> & { modes: GateModes }): GateDecision {
  const { request } = readProposal({ ...proposal, key: 'preview' });
  const policy = readPolicy(proposal.modes);
  return gateModule.call((glue) => glue.gatePreview(policy, request, true));
}
