import { Agent, harnessOf } from './agent.js';
import { editedTexts } from './apply-edits.js';
import {
  checkFile,
  checkName,
  checkOffset,
  checkOptions,
  checkPath,
  checkRecord,
  checkString,
  invalidArgument,
  toJson,
} from './arguments.js';
import { ACCOUNT, AGENT_REQUEST, ProjectPerson, whoIs } from './caller.js';
import { contentsOf, filesOf } from './content-ids.js';
import { ProjectEdits } from './edits.js';
import { type Core, clip, Handle } from './handle.js';
import { type Migration, migrate, offerMigration } from './migration.js';
import { checkRules, whoCan } from './team.js';
import type {
  Account,
  AgentBlock,
  AgentOptions,
  AgentRequest,
  AgentSummary,
  Ceiling,
  CheckOptions,
  Completion,
  Edit,
  Files,
  Fixed,
  FixOptions,
  Format,
  GrantTable,
  Holder,
  Hover,
  Location,
  NeedsOptions,
  OpenOptions,
  Person,
  ProjectLayout,
  Query,
  Reach,
  ReachOptions,
  Report,
  Resources,
  SetOptions,
  TeamCheck,
  TeamOptions,
  Verdict,
} from './types.js';

const CHECK_OPTIONS = { strict: 'boolean', skipDockerfiles: 'boolean', repository: 'object' };

const handles = new WeakMap<object, Handle>();

/** @internal */
export function handleOf(project: Project, name: string): Handle {
  const handle = handles.get(project);
  if (!handle) throw invalidArgument(name, 'a project from `openProject`', project);
  return handle;
}

/** A project under editing. Every answer is for its present text. */
export class Project {
  /** The edits that a form makes. */
  readonly edits: ProjectEdits;
  readonly #handle: Handle;
  readonly #listeners = new Set<() => void>();
  #version = 0;

  /** @internal */
  constructor(core: Core, files: Readonly<Files>, options: OpenOptions = {}) {
    checkRecord(files, 'files');
    checkOptions(options, { manifest: 'string' });
    if (options.manifest !== undefined) checkPath(options.manifest, 'options.manifest');
    const contents = contentsOf(files);
    for (const [path, { text }] of contents) checkFile(path, text);
    this.#handle = new Handle(core, contents, options.manifest);
    this.edits = new ProjectEdits(this.#handle);
    handles.set(this, this.#handle);
  }

  /** Grows with each change. */
  get version(): number {
    return this.#version;
  }

  /** Where the manifest is, or where it should be if there is none. */
  get manifestPath(): string {
    return this.#handle.call((glue, id) => glue.manifestPath(id));
  }

  /** The rules that the manifest is judged by. */
  get format(): Format {
    return this.#handle.call((glue, id) => glue.format(id));
  }

  /** Whether the manifest and its imports are there, loaded and parse. If not, previews are `unknown`. */
  get readable(): boolean {
    return this.#handle.call((glue, id) => glue.isReadable(id));
  }

  /** The manifest's `default_agent`, whether or not it is declared. */
  get defaultAgent(): string | undefined {
    return this.#handle.call((glue, id) => glue.defaultAgent(id));
  }

  /** A file's text: `null` if it is not loaded, and `undefined` if there is no such file. */
  get(path: string): string | null | undefined {
    checkString(path, 'path');
    return this.#handle.contents.get(path)?.text;
  }

  /** A copy of every file. */
  files(): Files {
    return filesOf(this.#handle.contents);
  }

  /** Adds or changes a file, and parses no other again. `null` says that it exists and is not loaded. */
  set(path: string, text: string | null, options: SetOptions = {}): void {
    checkFile(path, text);
    checkOptions(options, { id: 'string' });
    const { id } = options;
    const known = this.#handle.contents.get(path);
    // The same text still has its id, but a second `null` may stand for other contents.
    if (known?.text === text && (known.id === id || (id === undefined && text !== null))) return;
    this.#handle.set(path, { text, id });
    this.#changed();
  }

  delete(path: string): void {
    if (this.get(path) === undefined) return;
    this.#handle.delete(path);
    this.#changed();
  }

  /** Makes edits, such as those of a fix, as one change. If any does not fit, none is made. */
  apply(edits: readonly Edit[]): void {
    const changed = editedTexts((path) => this.get(path), edits).filter(([path, text]) => this.get(path) !== text);
    for (const [path, text] of changed) this.#handle.set(path, { text });
    if (changed.length > 0) this.#changed();
  }

  /** Calls `listener` after each change, until the function that it returns is called. It needs no `this`. */
  readonly subscribe = (listener: () => void): (() => void) => {
    if (typeof listener !== 'function') throw invalidArgument('listener', 'a function', listener);
    const subscription = () => listener();
    this.#listeners.add(subscription);
    return () => {
      this.#listeners.delete(subscription);
    };
  };

  /** The files that must be read and are still `null`. Load them and ask again, since they may name more. */
  needs(options: NeedsOptions = {}): string[] {
    checkOptions(options, { review: 'boolean' });
    return this.#handle.call((glue, id) => [
      ...new Set([...glue.needs(id), ...(options.review ? glue.reviewNeeds(id) : [])]),
    ]);
  }

  /** Kortix's verdict on the project, with advice and fixes. */
  validate(options: CheckOptions = {}): Report {
    checkOptions(options, CHECK_OPTIONS);
    const { strict = false, skipDockerfiles = false, repository } = options;
    const report = this.#handle.call((glue, id) => glue.validate(id, { strict, skipDockerfiles, repository }));
    return offerMigration(this.#handle, report);
  }

  /** The edits that come of applying fixes until none is left: the safe ones, or with `unsafe` all. It changes nothing. */
  fixAll(options: FixOptions = {}): Fixed {
    checkOptions(options, { ...CHECK_OPTIONS, unsafe: 'boolean' });
    const { strict = false, skipDockerfiles = false, unsafe = false } = options;
    return this.#handle.call((glue, id) => glue.fixAll(id, { strict, skipDockerfiles }, !unsafe));
  }

  /** The project in the current format, and what that does to each agent's access. It changes nothing. */
  migrate(): Migration {
    return migrate(this.#handle);
  }

  /** The names that an agent's grants can hold. */
  resources(): Resources {
    return this.#handle.call((glue, id) => glue.resources(id));
  }

  /** Each agent against each permission, connector and secret. `ceiling` is taken to be that of every agent. */
  grantTable(options: { ceiling?: Ceiling } = {}): GrantTable {
    checkOptions(options, { ceiling: 'string or array' });
    const who = whoIs(options);
    return this.#handle.call((glue, id) => glue.grantTable(id, who));
  }

  /** The agents, in written order. Of a broken manifest, those that could be read. */
  agents(): AgentSummary[] {
    return this.#handle.call((glue, id) => glue.agents(id));
  }

  /** Asks about one agent. It throws `unknown-agent` if the manifest can be read and does not declare the name. */
  agent(name: string, options?: AgentOptions): Agent {
    return new Agent(this.#handle, name, options);
  }

  /** Asks about one person. */
  person(person: Person, account: Account = {}): ProjectPerson {
    checkRecord(person, 'person');
    checkOptions(account, ACCOUNT, 'account');
    return new ProjectPerson(this.#handle, whoIs({ ...account, person }));
  }

  /** Which agent a request runs, in the verdict's `agent`. */
  chooseAgent(request: AgentRequest = {}, account: Account = {}): Verdict {
    checkOptions(request, AGENT_REQUEST, 'request');
    checkOptions(account, ACCOUNT, 'account');
    const who = whoIs(account);
    return this.#handle.call((glue, id) => glue.chooseAgent(id, who, request.agent, request.createdWith));
  }

  /** Explains a refusal's body, as JSON text or parsed. `fix` is the smallest edit that cures it, if one does. */
  explainDenial(body: object | string, options: { agent?: string; ceiling?: Ceiling } = {}): Verdict {
    checkOptions(options, { agent: 'string', ceiling: 'string or array' });
    const json = typeof body === 'string' ? body : toJson(body, 'body');
    const who = whoIs(options);
    return this.#handle.call((glue, id) => glue.explainDenial(id, who, clip(glue, json)));
  }

  /** Proves each rule of `remit.yaml`, or shows a call that breaks it. */
  check(options: TeamOptions = {}): TeamCheck {
    return checkRules(this.#handle, options);
  }

  /** The agents that get `ask`, `allow` or `unknown` for some call of a query. A misspelt name throws `invalid-query`. */
  who(query: Query, options: TeamOptions = {}): Holder[] {
    return whoCan(this.#handle, query, options);
  }

  /** The ways in which one agent's work can run with another's grants. */
  reach(options: ReachOptions = {}): Reach {
    checkOptions(options, { harness: 'string', ceilings: 'object' });
    const harness = harnessOf(options);
    const bound = Object.entries(options.ceilings ?? {}).map(([agent, ceiling]) => whoIs({ agent, ceiling }));
    return this.#handle.call((glue, id) => {
      for (const who of bound) glue.requireKnown(id, who);
      return glue.reach(id, harness, bound);
    });
  }

  /** An agent's entry as data, in the shape that `edits.addAgent` and `edits.configure` take. */
  agentBlock(name: string): AgentBlock {
    checkName(name, 'name');
    return JSON.parse(this.#handle.call((glue, id) => glue.configuration(id, name)));
  }

  /** Everything that fits at an offset of a file. Filtering by what is typed is the editor's job. */
  complete(file: string, offset: number): Completion[] {
    if (!this.#hasCursor(file, offset)) return [];
    return this.#handle.call((glue, id) => glue.complete(id, file, offset));
  }

  /** What the text at an offset of a file means. `ceiling` is taken to be that of every agent. */
  hover(file: string, offset: number, options: { ceiling?: Ceiling } = {}): Hover | undefined {
    checkOptions(options, { ceiling: 'string or array' });
    if (!this.#hasCursor(file, offset)) return undefined;
    const who = whoIs(options);
    return this.#handle.call((glue, id) => glue.hover(id, who, file, offset)) ?? undefined;
  }

  /** Where the name or the path at an offset of a file is declared. A file is declared at its start. */
  definition(file: string, offset: number): Location | undefined {
    if (!this.#hasCursor(file, offset)) return undefined;
    return this.#handle.call((glue, id) => glue.definition(id, file, offset)) ?? undefined;
  }

  /** Where to look for the project's files, for a caller that cannot list them all. It follows the manifest's text. */
  layout(): ProjectLayout {
    return this.#handle.call((glue, id) => glue.layout(id));
  }

  /** Frees the project's memory now. Garbage collection does so too, but never inside a synchronous loop. */
  dispose(): void {
    this.#listeners.clear();
    this.#handle.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  /** An editor's text can be a keystroke ahead of the project's, so a place that is not there is no error. */
  #hasCursor(file: string, offset: number): boolean {
    checkOffset(offset, 'offset', Number.MAX_SAFE_INTEGER);
    return offset <= (this.get(file)?.length ?? -1);
  }

  #changed(): void {
    this.#version += 1;
    for (const listener of [...this.#listeners]) listener();
  }
}
