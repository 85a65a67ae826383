// `remit replay` and `remit tighten`: what the rules make of recorded calls, and the rules that those calls need.
import { type Command, Option } from 'commander';
import { type Action, applyEdits, type Call, type TightenOptions } from '../../index.js';
import { callsBy, loadCalls, type SessionLogFlags, tally, tallyText, withSessionLogs } from './call-log.js';
import { Checkout } from './checkout.js';
import { filesDiffText } from './diff.js';
import { type ProjectFlags, projectCommand, type SessionFlags, sessionOf, withSessionFlags } from './flags.js';
import { editing, save } from './save.js';
import { bold, count, paragraphs, print, printJson, prose, section, type Text } from './terminal.js';

interface Flags extends ProjectFlags, SessionFlags, SessionLogFlags, TightenOptions {
  write?: boolean;
}

export function addReplay(program: Command): void {
  const command = (name: string, description: string) =>
    withSessionLogs(withSessionFlags(projectCommand(program, `${name} <agent> [files...]`, description)));
  command('replay', "say what an agent's rules make of the calls in exported sessions").action(replay);
  command('tighten', 'propose short rules that allow what an agent did in exported sessions, and little else')
    .addOption(new Option('--otherwise <action>', 'for any other call').choices(['ask', 'deny']).default('ask'))
    .option('--write', 'save the result')
    .action(tighten);
}

function leftOut(all: Call[], own: Call[]): Text[] {
  return all.length > own.length ? [`Left out: ${count(all.length - own.length, 'call')} by other agents.`] : [];
}

async function replay(name: string, files: string[], flags: Flags): Promise<void> {
  const checkout = await Checkout.open(flags);
  const agent = checkout.agent(name, sessionOf(flags));
  const all = await loadCalls(files, flags);
  const calls = callsBy(checkout.project, name, all);
  const replayed = agent.replay(calls);
  const having = (wanted: Action) => replayed.filter(({ action }) => action === wanted);
  const [allow, ask, deny, unknown] = [having('allow'), having('ask'), having('deny'), having('unknown')];
  if (flags.json) {
    const counts = { allow: allow.length, ask: ask.length, deny: deny.length, unknown: unknown.length };
    return printJson({ counts, ask: tally(ask), deny: tally(deny), unknown: tally(unknown) });
  }
  const rest = unknown.length > 0 ? `, ${unknown.length} unknown` : '';
  const summary = `${count(calls.length, 'call')}: ${allow.length} allowed, ${ask.length} asked, ${deny.length} refused${rest}.`;
  print(
    paragraphs([
      section('Asked', tallyText(tally(ask))),
      section('Refused', tallyText(tally(deny))),
      section('Unknown', tallyText(tally(unknown))),
      [bold(summary), ...leftOut(all, calls), ...checkout.errorNotice().map(prose)],
    ]),
  );
}

async function tighten(name: string, files: string[], flags: Flags): Promise<void> {
  const all = await loadCalls(files, flags);
  const open = () => Checkout.openForReview(flags);
  const run = async (checkout: Checkout) => {
    checkout.requireManifest();
    const calls = callsBy(checkout.project, name, all);
    const { edits, notes } = checkout.agent(name, sessionOf(flags)).tighten(calls, { otherwise: flags.otherwise });
    const after = applyEdits(checkout.project.files(), edits);
    const written = Boolean(flags.write) && edits.length > 0;
    if (written) await save(checkout, after);
    if (flags.json) return printJson({ edits, notes, written });
    const proof = bold(`From ${count(calls.length, 'call')}. Proved: no agent gains anything.`);
    const next = prose(written ? 'Saved.' : 'Nothing is saved yet. Add `--write` to save it.');
    print(
      paragraphs([
        filesDiffText(checkout, after),
        section('Notes', [...notes.map(prose), ...leftOut(all, calls)]),
        edits.length > 0 ? [proof, next] : ['There is nothing to change.'],
      ]),
    );
  };
  await (flags.write ? editing(open, run) : run(await open()));
}
