import { Agent } from './agent.js';
import { checkFile, checkOptions, checkPath, checkRecord, checkString, invalidArgument, toJson } from './arguments.js';
import { ACCOUNT, AGENT_REQUEST, ProjectPerson, whoIs } from './caller.js';
import { type Core, clip, Handle } from './handle.js';
import type {
  Account,
  AgentOptions,
  AgentRequest,
  AgentSummary,
  Ceiling,
  CheckOptions,
  Files,
  Fixed,
  FixOptions,
  Format,
  OpenOptions,
  Person,
  Report,
  Resources,
  Verdict,
} from './types.js';

/** A project under editing. Every answer is for its present text. */
export class Project {
  readonly #handle: Handle;
  readonly #listeners = new Set<() => void>();
  #version = 0;

  /** @internal */
  constructor(core: Core, files: Readonly<Files>, options: OpenOptions = {}) {
    checkRecord(files, 'files');
    checkOptions(options, { manifest: 'string' });
    if (options.manifest !== undefined) checkPath(options.manifest, 'options.manifest');
    const texts = new Map(Object.entries(files));
    for (const [path, text] of texts) checkFile(path, text);
    this.#handle = new Handle(core, texts, options.manifest);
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

  /** A file's text: `null` if it is not loaded, and `undefined` if there is no such file. */
  get(path: string): string | null | undefined {
    checkString(path, 'path');
    return this.#handle.texts.get(path);
  }

  /** A copy of every file. */
  files(): Files {
    return Object.fromEntries(this.#handle.texts);
  }

  /** Adds or changes a file, and parses no other again. `null` says that it exists and is not loaded. */
  set(path: string, text: string | null): void {
    checkFile(path, text);
    if (this.get(path) === text) return;
    this.#handle.set(path, text);
    this.#changed();
  }

  delete(path: string): void {
    if (this.get(path) === undefined) return;
    this.#handle.delete(path);
    this.#changed();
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
  needs(): string[] {
    return this.#handle.call((glue, id) => glue.needs(id));
  }

  /** Kortix's verdict on the project, with advice and fixes. */
  validate(options: CheckOptions = {}): Report {
    checkOptions(options, CHECK_OPTIONS);
    const { strict = false, skipDockerfiles = false, repository } = options;
    return this.#handle.call((glue, id) => glue.validate(id, { strict, skipDockerfiles, repository }));
  }

  /** The edits that come of applying fixes until none is left: the safe ones, or with `unsafe` all. It changes nothing. */
  fixAll(options: FixOptions = {}): Fixed {
    checkOptions(options, { ...CHECK_OPTIONS, unsafe: 'boolean' });
    const { strict = false, skipDockerfiles = false, unsafe = false } = options;
    return this.#handle.call((glue, id) => glue.fixAll(id, { strict, skipDockerfiles }, !unsafe));
  }

  /** The names that an agent's grants can hold. */
  resources(): Resources {
    return this.#handle.call((glue, id) => glue.resources(id));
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

  /** Frees the project's memory now. Garbage collection does so too, but never inside a synchronous loop. */
  dispose(): void {
    this.#listeners.clear();
    this.#handle.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #changed(): void {
    this.#version += 1;
    for (const listener of [...this.#listeners]) listener();
  }
}

const CHECK_OPTIONS = { strict: 'boolean', skipDockerfiles: 'boolean', repository: 'object' };
