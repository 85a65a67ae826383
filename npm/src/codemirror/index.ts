import type { Extension } from '@codemirror/state';
import { checkOptions, checkPath, invalidArgument } from '../core/arguments.js';
import type { Ceiling, CheckOptions, Project } from '../core/types.js';
import { completion } from './completion.js';
import { diagnostics } from './diagnostics.js';
import { hover } from './hover.js';
import { mirror } from './mirror.js';
import { theme } from './theme.js';

export interface EditorOptions {
  /** Milliseconds between the last change and the underlines: 150 unless given. */
  delay?: number;
  /** Passed to `project.validate`. */
  check?: CheckOptions;
  /** The ceiling that a hover assumes when it says whether an agent holds a permission. */
  ceiling?: Ceiling;
}

/**
 * Makes an editor show one file of a project, with underlines, quick fixes, completion and hover.
 * The project holds the text: typing changes it, and the editor follows a change that is made elsewhere.
 */
export function remit(project: Project, file: string, options: EditorOptions = {}): Extension {
  if (typeof project?.subscribe !== 'function') throw invalidArgument('project', 'an open project', project);
  checkPath(file, 'file');
  checkOptions(options, { delay: 'number', check: 'object', ceiling: 'string or array' });
  const { delay = 150, check, ceiling } = options;
  const source = { project, file };
  return [mirror(source), diagnostics(source, delay, check), completion(source), hover(source, ceiling), theme];
}
