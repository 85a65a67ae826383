import type { Command } from 'commander';
import type { AgentReach, Gains, Reach, ReachOptions, ReachRoute } from '../../index.js';
import { namesIn } from './agent-card.js';
import { notesText, printAnswer } from './answers.js';
import { Checkout } from './checkout.js';
import { ceilingsOption, harnessOption, type ProjectFlags, projectCommand } from './flags.js';
import { bold, dim, indent, labelled, paragraphs, prose, type Row, type Text } from './terminal.js';

export function addReach(agents: Command): void {
  projectCommand(agents, 'reach', "show the ways in which one agent's work can run with another's grants")
    .addOption(harnessOption())
    .addOption(ceilingsOption())
    .action(async (flags: ProjectFlags & ReachOptions) => {
      const checkout = await Checkout.open(flags);
      const reach = checkout.project.reach({ harness: flags.harness, ceilings: flags.ceilings });
      printAnswer(flags, reach, () => reachText(checkout, reach));
    });
}

function reachText(checkout: Checkout, reach: Reach): Text[] {
  const none =
    reach.agents.length === 0
      ? [
          reach.certain
            ? "No agent's work can run with another's grants."
            : 'No route was found, but that is not certain.',
        ]
      : [];
  return paragraphs([none, ...reach.agents.map((agent) => agentText(checkout, agent)), notesText(reach)]);
}

function agentText(checkout: Checkout, { agent, reaches, gains, routes, notes }: AgentReach): Text[] {
  const summary = labelled([['reaches', reaches], ...gainRows(gains)]);
  const rest = [...routes.flatMap((route) => routeText(checkout, route)), ...notes.map((note) => ['- ', prose(note)])];
  return [bold(agent), ...indent([...summary, ...rest])];
}

function gainRows(gains: Gains): Row[] {
  const kinds = ['permissions', 'connectors', 'secrets', 'apps'] as const;
  return kinds.map((kind) => [`gains ${kind}`, gains[kind].length > 0 ? namesIn(gains[kind]) : []]);
}

function routeText(checkout: Checkout, { kind, agents, needsPerson, message, remedy, source }: ReachRoute): Text[] {
  return [
    [
      '- ',
      bold(kind),
      ` to ${agents.join(', ')}`,
      needsPerson ? ', depending on who starts it' : '',
      source ? dim(` (${checkout.place(source)})`) : '',
    ],
    ...indent([prose(message), [dim('To close it: '), prose(remedy)]]),
  ];
}
