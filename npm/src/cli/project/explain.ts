import { text } from 'node:stream/consumers';
import { type Command, Option } from 'commander';
import type { CallOptions, Ceiling, Check, ConnectorCall, Explanation, ToolRule } from '../../index.js';
import { doubt, inColourOf, notesText, printAnswer, verdictText } from './answers.js';
import { Checkout } from './checkout.js';
import { diffText } from './diff.js';
import {
  ceilingOption,
  jsonValue,
  kortixOption,
  type ProjectFlags,
  projectCommand,
  type SessionFlags,
  sessionOf,
  withSessionFlags,
} from './flags.js';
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
  projectCommand(
    program,
    'explain-connector <agent> <connector> <tool>',
    'say whether a connector call runs, waits or is refused',
  )
    .addOption(
      new Option('--risk <risk>', "as the connector's catalog rates the tool")
        .choices(['read', 'write', 'destructive'])
        .makeOptionMandatory(),
    )
    .option('--args <json>', "the call's arguments", jsonValue)
    .addOption(new Option('--channel <channel>', 'where the session was started').choices(['slack', 'teams', 'email']))
    .addOption(kortixOption())
    .action(explainConnector);
  projectCommand(program, 'explain-denial [body]', "explain a refusal's JSON body, given here or on standard input")
    .option('--as <agent>', 'the agent that was refused, if the body does not name it')
    .addOption(ceilingOption())
    .action(explainDenial);
}

async function explain(name: string, tool: string, input: string | undefined, flags: Flags): Promise<void> {
  const { subagent, directory, fromScript } = flags;
  const checkout = await Checkout.open(flags);
  const agent = checkout.agent(name, sessionOf(flags));
  const rules = subagent === undefined ? agent : agent.subagent(subagent);
  const call = [subagent === undefined ? name : `${subagent}, started by ${name},`, 'calls', tool].join(' ');
  printAnswer(flags, rules.explain(tool, input, { directory, fromScript }), (explanation) =>
    explanationText(checkout, call, explanation),
  );
}

async function explainConnector(
  agent: string,
  connector: string,
  tool: string,
  flags: ProjectFlags & Pick<SessionFlags, 'kortix'> & Pick<ConnectorCall, 'risk' | 'args' | 'channel'>,
): Promise<void> {
  const { risk, args, channel, kortix } = flags;
  const checkout = await Checkout.open(flags);
  const decision = checkout.agent(agent, { kortix }).explainConnector({ connector, tool, risk, args, channel });
  printAnswer(flags, decision, () => verdictText(checkout, decision));
}

async function explainDenial(
  body: string | undefined,
  flags: ProjectFlags & { as?: string; ceiling?: Ceiling },
): Promise<void> {
  const checkout = await Checkout.open(flags);
  const options = { agent: flags.as, ceiling: flags.ceiling };
  const verdict = checkout.project.explainDenial(body ?? (await text(process.stdin)), options);
  printAnswer(flags, verdict, () =>
    paragraphs([verdictText(checkout, verdict), diffText(checkout, verdict.fix?.edits ?? [])]),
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
