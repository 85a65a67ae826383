import type { Command } from 'commander';
import type { CallOptions, Check, Explanation, ToolRule } from '../../index.js';
import { doubt, inColourOf, notesText, printAnswer } from './answers.js';
import { Checkout } from './checkout.js';
import { type ProjectFlags, projectCommand, type SessionFlags, sessionOf, withSessionFlags } from './flags.js';
import { frame } from './frame.js';
import { bold, dim, indent, paragraphs, prose, type Text } from './terminal.js';

interface Flags extends ProjectFlags, SessionFlags, CallOptions {
  subagent?: string;
}

export function addExplain(program: Command): void {
  const description = 'say whether a tool call runs, waits for a person or is refused, and which rule decides';
  withSessionFlags(projectCommand(program, 'explain <agent> <tool> [input]', description))
    .option('--subagent <name>', 'the call is made by this subagent, which the agent started')
    .option('--directory <path>', 'on OpenCode: the workdir of bash, or the folder that glob or grep searches')
    .option('--from-script', 'on pi: a codemode script makes the call')
    .action(explain);
}

async function explain(name: string, tool: string, input: string | undefined, flags: Flags): Promise<void> {
  const { subagent, directory, fromScript } = flags;
  const checkout = await Checkout.open(flags);
  const agent = checkout.project.agent(name, sessionOf(flags));
  const rules = subagent === undefined ? agent : agent.subagent(subagent);
  const call = [subagent === undefined ? name : `${subagent}, started by ${name},`, 'calls', tool].join(' ');
  printAnswer(flags, rules.explain(tool, input, { directory, fromScript }), (explanation) =>
    explanationText(checkout, call, explanation),
  );
}

function explanationText(checkout: Checkout, call: string, explanation: Explanation): Text[] {
  const { action, harness, checks } = explanation;
  return paragraphs([
    [[bold(inColourOf(action)), doubt(explanation), `: ${call} on ${harness}`]],
    ...checks.map((check) => checkText(checkout, check)),
    notesText(explanation),
  ]);
}

function checkText(checkout: Checkout, { name, subject, action, message, location, outranked }: Check): Text[] {
  const place = (rule: ToolRule) => (rule.location ? checkout.place(rule.location) : rule.origin);
  return [
    [bold([name, subject === undefined ? '' : `: ${subject}`]), dim(' -> '), inColourOf(action)],
    ...indent([prose(message)]),
    ...(location ? frame(checkout, location, (underline) => inColourOf(action, underline)) : []),
    ...indent(outranked.map((rule) => [dim('outranks '), ruleText(rule), dim(` (${place(rule)})`)])),
  ];
}

function ruleText({ key, pattern, action }: ToolRule): Text {
  return [key, pattern === undefined ? '' : ` ${JSON.stringify(pattern)}`, ': ', inColourOf(action)];
}
