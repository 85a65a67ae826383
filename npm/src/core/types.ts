// The public types. Those of answers are generated from the Rust that makes them.
export type {
  CheckOptions,
  Diagnostic,
  Edit,
  Fix,
  Location,
  Position,
  Range,
  Related,
  Report,
  RepositorySize,
  Severity,
} from '../generated/core.js';
export type { Project } from './project.js';

/** Each file's text by its path from the project's root. `null`: it exists, and its text is not loaded. */
export type Files = Record<string, string | null>;

export interface ValidateOptions {
  /** `kortix.yaml` unless given. A path that ends in `.md` is an agent file or a `SKILL.md`. */
  path?: string;
  /** Makes errors of the five things that Kortix's documentation allows and its checker refuses. */
  strict?: boolean;
}

export interface OpenOptions {
  /** The manifest's path, if it is not the first of `kortix.yaml`, `kortix.yml` and `kortix.toml`. */
  manifest?: string;
}
