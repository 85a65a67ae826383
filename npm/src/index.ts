import { readSession } from './core/calls.js';
import { Project } from './core/project.js';
import { checkPersonalAccess, listPermissions, validateFile } from './core/standalone.js';
import type {
  Call,
  Files,
  Format,
  OpenOptions,
  PermissionInfo,
  Report,
  SessionFacts,
  ValidateOptions,
  Verdict,
} from './core/types.js';
import { core } from './wasm/core.js';

export { applyEdits } from './core/apply-edits.js';
export type { Replayed, TightenOptions } from './core/replay.js';
export { review } from './core/review.js';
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

/** Kortix's permissions, for a form: the 49 of versions 1 to 3, or those of the format given. */
export function permissions(format?: Format): PermissionInfo[] {
  return listPermissions(core, format);
}

/** Whether a session can use what belongs to `owner` alone: connector accounts, secrets, provider keys, a computer. */
export function personalAccess(session: SessionFacts, owner: string): Verdict {
  return checkPersonalAccess(core, session, owner);
}

/** The tool calls of a Kortix, OpenCode or pi session as it was exported, or of a text with one `Call` a line. */
export function readCalls(text: string): Call[] {
  return readSession(core, text);
}
