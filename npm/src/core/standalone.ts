// The questions that need no project.
import { checkOptions, checkString } from './arguments.js';
import { type Core, clip } from './handle.js';
import type { Report, ValidateOptions } from './types.js';

export function validateFile(core: Core, text: string, options: ValidateOptions = {}): Report {
  checkString(text, 'text');
  checkOptions(options, { path: 'string', strict: 'boolean' });
  const { path = 'kortix.yaml', strict = false } = options;
  return core.call((glue) => glue.validateFile(path, clip(text, glue.maxFileBytes()), strict));
}
