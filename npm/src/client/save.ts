// Saves edits through the file route, the only one that keeps the text as it is and notices a stale editor.
import { editedTexts } from '../core/apply-edits.js';
import type { Diagnostic, Edit } from '../core/types.js';
import { describeThrown } from '../to-text.js';
import { checkProject, Loader } from './loader.js';
import type { ProjectCalls } from './project-calls.js';
import { Repository } from './repository.js';
import type { CallError } from './types/client.js';
import type { Savable, SavedFile, SaveOptions } from './types/projects.js';

export type SaveErrorCode = 'invalid' | 'stale' | 'unsupported' | 'failed';

interface SaveErrorFields {
  saved?: SavedFile[];
  unsaved: string[];
  uncertain?: string;
  diagnostics?: Diagnostic[];
  cause?: unknown;
}

/** Not every file was saved. Each edited path is in `saved` or in `unsaved`, or is the `uncertain` one. */
export class SaveError extends Error {
  override name = 'SaveError';
  readonly code: SaveErrorCode;
  /** The host's status, if it refused. Its error is the `cause`. */
  readonly status: number | undefined;
  readonly saved: SavedFile[];
  readonly unsaved: string[];
  /** A file that was sent and got no clear answer, so it may still land. */
  readonly uncertain: string | undefined;
  /** The errors that the edits would add. */
  readonly diagnostics: Diagnostic[];

  constructor(
    code: SaveErrorCode,
    why: string,
    { saved = [], unsaved, uncertain, diagnostics = [], cause }: SaveErrorFields,
  ) {
    const outcome = [
      saved.length > 0 ? `Saved: ${saved.map(({ path }) => path).join(', ')}.` : uncertain ? '' : 'Nothing was saved.',
      uncertain ? `May or may not be saved: ${uncertain}.` : '',
      unsaved.length > 0 && (saved.length > 0 || uncertain) ? `Not saved: ${unsaved.join(', ')}.` : '',
    ];
    super([why, ...outcome].filter(Boolean).join(' '), { cause });
    this.code = code;
    this.status = (cause as CallError | undefined)?.status;
    this.saved = saved;
    this.unsaved = unsaved;
    this.uncertain = uncertain;
    this.diagnostics = diagnostics;
  }
}

interface Change {
  path: string;
  before: string;
  after: string;
}

export async function save(
  calls: ProjectCalls,
  target: Savable,
  edits: readonly Edit[],
  options: SaveOptions = {},
): Promise<{ saved: SavedFile[] }> {
  checkProject(target);
  const { ref: chosenRef = Loader.of(target)?.ref, ...rest } = options;
  const changes = changesOf(target, edits);
  if (changes.length === 0) return { saved: [] };
  const unsaved = changes.map(({ path }) => path);
  const refuse = (code: SaveErrorCode, why: string, diagnostics?: Diagnostic[]) =>
    new SaveError(code, why, { unsaved, diagnostics });

  let repository: Repository;
  let ref: string;
  let revisions: string[];
  try {
    repository = await Repository.open(calls, target, rest);
    ref = chosenRef || repository.project.default_branch;
    const errors = await addedErrors(target, changes, (path) => repository.readText(path, ref));
    if (errors[0]) throw refuse('invalid', `The edit would break ${errors[0].file}: ${errors[0].message}`, errors);
    // Every file is checked before any is written, so that what is already stale leaves no half of an edit behind.
    const revisionOf = async ({ path, before }: Change) => {
      const file = await calls.files.read(repository.toHost(path), ref, rest);
      if (typeof file?.revision !== 'string') throw refuse('unsupported', 'This host is too old to save files.');
      if (file.content !== before) throw refuse('stale', stale(path));
      return file.revision;
    };
    revisions = await Promise.all(changes.map(revisionOf));
  } catch (cause) {
    if (cause instanceof SaveError || (cause as CallError).code === 'invalid-argument') throw cause;
    throw new SaveError('failed', sentence(cause), { unsaved, cause });
  }

  const saved: SavedFile[] = [];
  for (const [index, { path, before, after }] of changes.entries()) {
    const input = { path: repository.toHost(path), ref, content: after, expected_revision: String(revisions[index]) };
    const wasSent = !rest.signal?.aborted;
    let commit_sha: string | null = null;
    try {
      ({ commit_sha } = await calls.files.write(input, rest));
    } catch (cause) {
      const { status, code } = cause as CallError;
      const isRefusal = !wasSent || code === 'NO_SESSION' || (status !== undefined && status < 500);
      const hasLanded = !isRefusal && (await repository.readText(path, ref).catch(() => undefined)) === after;
      if (!hasLanded) {
        const left = isRefusal
          ? { unsaved: unsaved.slice(index) }
          : { unsaved: unsaved.slice(index + 1), uncertain: path };
        const isStale = status === 409 && code === '409';
        throw new SaveError(isStale ? 'stale' : 'failed', isStale ? stale(path) : sentence(cause), {
          saved,
          cause,
          ...left,
        });
      }
    }
    saved.push({ path, commit_sha });
    // What was typed into the project meanwhile is not the saver's to overwrite.
    if (target.get(path) === before) target.set(path, after);
  }
  return { saved };
}

function changesOf(target: Savable, edits: readonly Edit[]): Change[] {
  const edited = editedTexts((path) => target.get(path), edits).filter(([path, after]) => target.get(path) !== after);
  return edited.map(([path, after]) => {
    const before = target.get(path);
    if (typeof before === 'string') return { path, before, after };
    const why = `${path} is a new file, and Kortix's API can only change files that exist. Add it with git.`;
    throw new SaveError('unsupported', why, { unsaved: edited.map(([path]) => path) });
  });
}

/** An error that is already there does not count, or a broken project could not be mended step by step. */
async function addedErrors(
  target: Savable,
  changes: Change[],
  read: (path: string) => Promise<unknown>,
): Promise<Diagnostic[]> {
  const asked = new Set<string>();
  for (;;) {
    const wanted = trying(target, changes, () => target.needs()).filter((path) => !asked.has(path));
    if (wanted.length === 0) break;
    for (const path of wanted) {
      asked.add(path);
      const text = await read(path);
      if (typeof text === 'string' && target.get(path) === null) target.set(path, text);
    }
  }
  const errors = () => target.validate().diagnostics.filter(({ severity }) => severity === 'error');
  const keyOf = ({ code, file, path }: Diagnostic) => JSON.stringify([code, file, path]);
  const earlier = new Map<string, number>();
  for (const key of errors().map(keyOf)) earlier.set(key, (earlier.get(key) ?? 0) + 1);
  return trying(target, changes, errors).filter((error) => {
    const left = earlier.get(keyOf(error)) ?? 0;
    earlier.set(keyOf(error), left - 1);
    return left <= 0;
  });
}

/** What `ask` answers with the changes made. The project is then as it was. */
function trying<T>(target: Savable, changes: Change[], ask: () => T): T {
  const present = changes.map(({ path }) => [path, target.get(path) ?? null] as const);
  try {
    for (const { path, after } of changes) target.set(path, after);
    return ask();
  } finally {
    for (const [path, text] of present) target.set(path, text);
  }
}

function stale(path: string): string {
  return `${path} has changed on the host since it was loaded. Load the project again, and redo the edit.`;
}

function sentence(cause: unknown): string {
  return describeThrown(cause).replace(/\.?$/, '.');
}
