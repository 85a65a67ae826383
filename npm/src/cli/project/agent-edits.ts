// `remit agents scope | config | default`: Kortix's commands of those names, on local files.
import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { type Command, Option } from 'commander';
import { type AgentBlock, applyEdits, type Diagnostic, type Edit, type Project, RemitError } from '../../index.js';
import { namesIn } from './agent-card.js';
import { notesText, printAnswer } from './answers.js';
import { Checkout } from './checkout.js';
import { diffText } from './diff.js';
import { type ProjectFlags, projectCommand } from './flags.js';
import { diagnosticText } from './report.js';
import { editing, save } from './save.js';
import { labelled, paragraphs, type Row } from './terminal.js';

interface Flags extends ProjectFlags {
  dryRun?: boolean;
  show?: boolean;
}

export function addAgentEdits(agents: Command): void {
  const command = (usage: string, description: string) =>
    projectCommand(agents, usage, description).option('--dry-run', 'print the change, and write nothing');
  const repeated = (value: string, earlier: string[] = []) => [...earlier, value];
  const names = 'all, none, or names with commas between';
  command('scope <agent>', "print or set an agent's secrets, connectors and Apps")
    .option('--secrets <names>', names)
    .addOption(new Option('--env <names>', 'the same as --secrets').conflicts('secrets'))
    .option('--connectors <names>', names)
    .option('--apps <names>', names)
    .option('--policy-set <slug=name>', "choose a connector's policy set, or base for none; repeatable", repeated)
    .option('--show', 'only print')
    .action(scope);
  command('config <agent>', "print or change an agent's block, with its behaviour under `behavior`")
    .option('--set <key=value>', 'set a key, to JSON or else to text; repeatable', repeated)
    .option('--file <path>', 'replace the block with this JSON, or make the agent; - is standard input')
    .action(config);
  command('default [agent]', 'print or set the default agent').option('--show', 'only print').action(setDefault);
}

interface ScopeFlags extends Flags {
  secrets?: string;
  env?: string;
  connectors?: string;
  apps?: string;
  policySet?: string[];
}

async function scope(agent: string, flags: ScopeFlags): Promise<void> {
  const { env, secrets = env, connectors, apps, policySet: policySets } = flags;
  const wanted = { secrets, connectors, apps, policySets };
  const state = (project: Project) => scopeOf(project, agent);
  if (!flags.show && Object.values(wanted).some((value) => value !== undefined)) {
    return change(flags, state, (project) => project.edits.scope(agent, wanted));
  }
  printAnswer(flags, state((await Checkout.open(flags)).project), (held) => {
    const kinds = ['secrets', 'connectors', 'apps', 'kortix_permissions'] as const;
    const sets = Object.entries(held.policy_sets).map((entry) => entry.join('='));
    const rows = labelled([...kinds.map((kind): Row => [kind, namesIn(held[kind])]), ['policy_sets', sets]]);
    return paragraphs([rows, notesText(held)]);
  });
}

function scopeOf(project: Project, agent: string) {
  const { secrets, connectors, apps, declared, policySets, certain, notes } = project.agent(agent).access();
  const policy_sets = Object.fromEntries(policySets.map(({ connector, set }) => [connector, set]));
  return { agent, secrets, connectors, apps, kortix_permissions: declared, policy_sets, certain, notes };
}

async function config(agent: string, flags: Flags & { set?: string[]; file?: string }): Promise<void> {
  const state = (project: Project) => ({ agent, block: project.agentBlock(agent) });
  if (flags.set === undefined && flags.file === undefined) {
    const { project } = await Checkout.open(flags);
    return printAnswer(flags, state(project).block, (block) => JSON.stringify(block, null, 2).split('\n'));
  }
  const block = flags.file === undefined ? undefined : await readBlock(flags.file);
  return change(flags, state, (project) => project.edits.configure(agent, { block, set: flags.set }));
}

async function readBlock(path: string): Promise<AgentBlock> {
  try {
    const bytes = await (path === '-' ? buffer(process.stdin) : readFile(path));
    return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  } catch (cause) {
    throw new RemitError('read-failed', `\`${path}\` cannot be read as JSON in UTF-8: ${(cause as Error).message}`, {
      cause,
    });
  }
}

async function setDefault(agent: string | undefined, flags: Flags): Promise<void> {
  const state = (project: Project) => ({
    default_agent: project.defaultAgent ?? null,
    agents: project.agents().map(({ name }) => name),
  });
  if (agent !== undefined && !flags.show) return change(flags, state, ({ edits }) => edits.setDefaultAgent(agent));
  const { project } = await Checkout.open(flags);
  printAnswer(flags, state(project), (answer) => [answer.default_agent ?? 'The manifest names no default agent.']);
}

/** Saves edits, unless this is a dry run, and prints them with the diagnostics that they bring and the `state` they leave. */
async function change(
  flags: Flags,
  state: (project: Project) => object,
  edit: (project: Project) => Edit[],
): Promise<void> {
  const open = () => Checkout.open(flags);
  const make = async (checkout: Checkout) => {
    const edits = edit(checkout.project);
    const written = !flags.dryRun && edits.length > 0;
    if (written) await save(checkout, applyEdits(checkout.project.files(), edits));
    return { checkout, edits, written };
  };
  const { checkout, edits, written } = await (flags.dryRun ? make(await open()) : editing(open, make));
  const { project } = checkout;
  const identity = ({ code, message, file }: Diagnostic) => JSON.stringify([code, message, file]);
  const known = new Set(project.validate().diagnostics.map(identity));
  const diff = diffText(checkout, edits);
  project.apply(edits);
  await checkout.load();
  const diagnostics = project.validate().diagnostics.filter((diagnostic) => !known.has(identity(diagnostic)));
  const outcome =
    edits.length === 0 ? 'Nothing to change.' : written ? 'Saved.' : 'This was a dry run: nothing was written.';
  printAnswer(flags, { ...state(project), written, edits, diagnostics }, () =>
    paragraphs([diff, ...diagnostics.map((diagnostic) => diagnosticText(checkout, diagnostic)), [outcome]]),
  );
}
