// `remit agents scope | config | default`: Kortix's commands of those names, on local files.
import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { type Command, Option } from 'commander';
import { type AgentBlock, type Diagnostic, type Edit, type Project, RemitError } from '../../index.js';
import { namesIn } from './agent-card.js';
import { notesText, printAnswer } from './answers.js';
import { Checkout } from './checkout.js';
import { diffText } from './diff.js';
import { type ProjectFlags, projectCommand } from './flags.js';
import { diagnosticText } from './report.js';
import { save } from './save.js';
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
  const checkout = await Checkout.open(flags);
  const { env, secrets = env, connectors, apps, policySet: policySets } = flags;
  const wanted = { secrets, connectors, apps, policySets };
  if (!flags.show && Object.values(wanted).some((value) => value !== undefined)) {
    return change(checkout, checkout.project.edits.scope(agent, wanted), flags, () => scopeOf(checkout.project, agent));
  }
  printAnswer(flags, scopeOf(checkout.project, agent), (held) => {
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
  const checkout = await Checkout.open(flags);
  const state = () => ({ agent, block: checkout.project.agentBlock(agent) });
  if (flags.set === undefined && flags.file === undefined) {
    return printAnswer(flags, state().block, (block) => JSON.stringify(block, null, 2).split('\n'));
  }
  const block = flags.file === undefined ? undefined : await readBlock(flags.file);
  return change(checkout, checkout.project.edits.configure(agent, { block, set: flags.set }), flags, state);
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
  const checkout = await Checkout.open(flags);
  const { project } = checkout;
  const state = () => ({
    default_agent: project.defaultAgent ?? null,
    agents: project.agents().map(({ name }) => name),
  });
  if (agent !== undefined && !flags.show) return change(checkout, project.edits.setDefaultAgent(agent), flags, state);
  printAnswer(flags, state(), (answer) => [answer.default_agent ?? 'The manifest names no default agent.']);
}

/** Saves edits, unless this is a dry run, and prints them with the diagnostics that they bring and the `state` they leave. */
async function change(checkout: Checkout, edits: Edit[], flags: Flags, state: () => object): Promise<void> {
  const { project } = checkout;
  const identity = ({ code, message, file }: Diagnostic) => JSON.stringify([code, message, file]);
  const known = new Set(project.validate().diagnostics.map(identity));
  const diff = diffText(checkout, edits);
  const written = !flags.dryRun && edits.length > 0;
  if (written) await save(checkout, edits);
  project.apply(edits);
  await checkout.loadNeeded();
  const diagnostics = project.validate().diagnostics.filter((diagnostic) => !known.has(identity(diagnostic)));
  const outcome =
    edits.length === 0 ? 'Nothing to change.' : written ? 'Saved.' : 'This was a dry run: nothing was written.';
  printAnswer(flags, { ...state(), written, edits, diagnostics }, () =>
    paragraphs([diff, ...diagnostics.map((diagnostic) => diagnosticText(checkout, diagnostic)), [outcome]]),
  );
}
