// `validate` alone, for a page that checks one file and should not download the rest.
import { validateFile } from './core/standalone.js';
import type { Report, ValidateOptions } from './core/types.js';
import { validator } from './wasm/validate.js';

export type {
  Diagnostic,
  Edit,
  Fix,
  Position,
  Range,
  Related,
  Report,
  Severity,
  ValidateOptions,
} from './core/types.js';
export { RemitError } from './error.js';

/** Checks one file alone. Bad text is a diagnostic, never an exception. */
export function validate(text: string, options?: ValidateOptions): Report {
  return validateFile(validator, text, options);
}
