import type { Command } from 'commander';
import type { AgentSummary, Ceiling, ModelSettings } from '../../index.js';
import { type AgentCard, agentCardText, marksOf } from './agent-card.js';
import { addAgentEdits } from './agent-edits.js';
import { printAnswer } from './answers.js';
import { Checkout } from './checkout.js';
import {
  ceilingOption,
  jsonValue,
  type ProjectFlags,
  projectCommand,
  type SessionFlags,
  sessionOf,
  withSessionFlags,
} from './flags.js';
import { addReach } from './reach.js';
import { bold, dim, paragraphs, prose, type Text, table } from './terminal.js';

export function addAgents(program: Command): void {
  const agents = program.command('agents').description("list, show and change a project's agents");
  projectCommand(agents, 'ls', 'list the agents').aliases(['list', 'models']).action(list);
  withSessionFlags(projectCommand(agents, 'show <agent>', 'show what an agent can do'))
    .addOption(ceilingOption())
    .option('--models <json>', 'the models set in Kortix: { session, pin, project, account, platform }', jsonValue)
    .action(show);
  addReach(agents);
  addAgentEdits(agents);
}

async function list(flags: ProjectFlags): Promise<void> {
  const checkout = await Checkout.open(flags);
  const { project } = checkout;
  const summaries = project.agents();
  // `path` and `model` are as `kortix agents ls` names them.
  const agents = summaries.map((agent) => ({ ...agent, path: agent.file ?? null, model: agent.model ?? null }));
  printAnswer(flags, { agents, valid: project.validate().valid }, () =>
    paragraphs([listText(summaries), checkout.errorNotice().map(prose)]),
  );
}

function listText(agents: AgentSummary[]): Text[] {
  if (agents.length === 0) return ['No agents were found.'];
  const row = (agent: AgentSummary) => [
    bold(agent.name),
    agent.file ?? '-',
    agent.model ?? '-',
    marksOf(agent).join(', '),
  ];
  return table([['agent', 'file', 'declared model'].map(dim), ...agents.map(row)]);
}

async function show(
  name: string,
  flags: ProjectFlags & SessionFlags & { ceiling?: Ceiling; models?: ModelSettings },
): Promise<void> {
  const checkout = await Checkout.open(flags);
  const { project } = checkout;
  const agent = checkout.agent(name, { ...sessionOf(flags), ceiling: flags.ceiling });
  const summary = project.agents().find((other) => other.name === name);
  const card: AgentCard = {
    name,
    summary,
    ...agent.access(),
    toolbox: agent.toolbox(),
    model: agent.model(flags.models),
  };
  printAnswer(flags, card, () => paragraphs([agentCardText(card), checkout.errorNotice().map(prose)]));
}
