import type { Files } from 'agent-remit';
import { type Choices, readChoices } from './choices';

const FORMAT = 1;

/** A project as it is stored and shared. */
export interface Draft {
  name: string;
  /** The files as they were opened. A review compares `files` with these. */
  base: Files;
  files: Files;
  choices: Choices;
}

/** The paths that the two sides disagree on, whether by text or by presence. */
export function changedPaths(base: Files, files: Files): string[] {
  const [before, after] = [new Map(Object.entries(base)), new Map(Object.entries(files))];
  return [...new Set([...after.keys(), ...before.keys()])].filter((path) => before.get(path) !== after.get(path));
}

/** JSON that holds an unedited file once. */
export function writeDraft({ name, base, files, choices }: Draft): string {
  const changed = changedPaths(base, files);
  const edited = Object.fromEntries(changed.filter((path) => Object.hasOwn(files, path)).map((p) => [p, files[p]]));
  const deleted = changed.filter((path) => !Object.hasOwn(files, path));
  return JSON.stringify({ format: FORMAT, name, base, edited, deleted, choices });
}

/** Throws if the text is not what `writeDraft` writes. Its files are checked when the project is opened. */
export function readDraft(json: string): Draft {
  const { format, name, base, edited, deleted, choices } = JSON.parse(json);
  if (format > FORMAT) throw new DraftError('it was made by a newer playground');
  const isSound = format === FORMAT && typeof name === 'string' && [base, edited, choices].every(isRecord);
  if (!isSound || !Array.isArray(deleted)) throw new TypeError('This is not a draft.');
  const files: Files = { ...base, ...edited };
  for (const path of deleted) delete files[path];
  return { name, base, files, choices: readChoices(choices) };
}

/** Its message is a clause that can follow "because". */
export class DraftError extends Error {}

function isRecord(value: unknown): boolean {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
