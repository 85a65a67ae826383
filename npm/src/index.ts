import { Project } from './core/project.js';
import { validateFile } from './core/standalone.js';
import type { Files, OpenOptions, Report, ValidateOptions } from './core/types.js';
import { core } from './wasm/core.js';

export { applyEdits } from './core/apply-edits.js';
export type * from './core/types.js';
export { RemitError } from './error.js';

/** Checks one file alone. Bad text is a diagnostic, never an exception. */
export function validate(text: string, options?: ValidateOptions): Report {
  return validateFile(core, text, options);
}

/** Opens a project. List every file, since one that is not listed does not exist; most can be `null`. */
export function openProject(files: Readonly<Files>, options?: OpenOptions): Project {
  return new Project(core, files, options);
}
