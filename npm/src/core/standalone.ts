// The questions that need no project.
import type { Glue } from '../generated/core.js';
import { checkChoice, checkName, checkOptions, checkString, checkStrings } from './arguments.js';
import type { Core } from './handle.js';
import type { Format, PermissionInfo, Report, SessionFacts, ValidateOptions, Verdict } from './types.js';

/** The core module, or the one that holds nothing else. */
type Validator = { call<T>(use: (glue: Pick<Glue, 'validateFile'>) => T): T };

export function validateFile(validator: Validator, text: string, options: ValidateOptions = {}): Report {
  checkString(text, 'text');
  checkOptions(options, { path: 'string', strict: 'boolean' });
  const { path = 'kortix.yaml', strict = false } = options;
  return validator.call((glue) => glue.validateFile(path, text, strict));
}

export function listPermissions(core: Core, format: Format = 'v3'): PermissionInfo[] {
  checkChoice(format, 'format', ['v1', 'v2', 'v3', 'current']);
  return core.call((glue) => glue.permissions(format === 'current'));
}

export function checkPersonalAccess(core: Core, session: SessionFacts, owner: string): Verdict {
  checkOptions(session, { origin: 'string', person: 'string', promptedBy: 'array', shared: 'boolean' }, 'session');
  checkName(owner, 'owner');
  const { origin = 'person', person, promptedBy = [], shared = false } = session;
  const facts = { origin, person, promptedBy: checkStrings(promptedBy, 'session.promptedBy'), shared };
  return core.call((glue) => glue.personalAccess(facts, owner));
}
