import { type Action, openProject, type Report, validate } from 'agent-remit';
import { load } from 'agent-remit/slim';
import * as light from 'agent-remit/validate';

export { createKortix } from 'agent-remit/client';
export { createGate } from 'agent-remit/gate';
export { createHost } from 'agent-remit/host';
export { readProject } from 'agent-remit/node';

export const report: Report = validate('');
export const lightReport: Report = light.validate('');
export const action: Action = openProject({}).agent('support').decide('bash', 'ls');
export const loading: Promise<void> = load(fetch('remit.wasm'));

// @ts-expect-error: the generated types are there, and have not decayed to `any`.
export const line: string | undefined = report.diagnostics[0]?.range.start.line;
