import type { Command } from 'commander';
import type { AgentSummary, Ceiling } from '../../index.js';
import { type AgentCard, agentCardText, marksOf } from './agent-card.js';
import { printAnswer } from './answers.js';
import { Checkout } from './checkout.js';
import {
  ceilingOption,
  type ProjectFlags,
  projectCommand,
  type SessionFlags,
  sessionOf,
  withSessionFlags,
} from './flags.js';
import { bold, dim, type Text, table } from './terminal.js';

export function addAgents(program: Command): void {
  const agents = program.command('agents').description("list, show and change a project's agents");
  projectCommand(agents, 'ls', 'list the agents').aliases(['list', 'models']).action(list);
  withSessionFlags(projectCommand(agents, 'show <agent>', 'show what an agent can do'))
    .addOption(ceilingOption())
    .action(show);
}

async function list(flags: ProjectFlags): Promise<void> {
  const checkout = await Checkout.open(flags);
  const agents = checkout.project
    .agents()
    .map((agent) => ({ ...agent, path: agent.file ?? null, model: agent.model ?? null }));
  printAnswer(flags, { agents }, () => listText(checkout.project.agents()));
}

function listText(agents: AgentSummary[]): Text[] {
  if (agents.length === 0) return ['The manifest declares no agents.'];
  const row = (agent: AgentSummary) => [
    bold(agent.name),
    agent.file ?? '-',
    agent.model ?? '-',
    marksOf(agent).join(', '),
  ];
  return table([['agent', 'file', 'declared model'].map(dim), ...agents.map(row)]);
}

async function show(name: string, flags: ProjectFlags & SessionFlags & { ceiling?: Ceiling }): Promise<void> {
  const { project } = await Checkout.open(flags);
  const agent = project.agent(name, { ...sessionOf(flags), ceiling: flags.ceiling });
  const summary = project.agents().find((other) => other.name === name);
  const card: AgentCard = { name, summary, ...agent.access(), toolbox: agent.toolbox() };
  printAnswer(flags, card, agentCardText);
}
