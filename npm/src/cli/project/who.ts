import type { Command } from 'commander';
import { type Holder, type Query, RemitError, type TeamOptions } from '../../index.js';
import { inColourOf, printAnswer } from './answers.js';
import { Checkout } from './checkout.js';
import { commaList, type ProjectFlags, projectCommand, withProofFlags } from './flags.js';
import { holderMessage } from './rules-text.js';
import { bold, dim, prose, type Text } from './terminal.js';

const USAGE = 'Ask about one thing, as in `remit who bash "git push *"` or `remit who --secret PROD_KEY`.';

export function addWho(program: Command): void {
  const names = (value: string, earlier: string[] = []) => [...earlier, ...commaList(value)];
  withProofFlags(
    projectCommand(program, 'who [tool] [patterns...]', 'list the agents that can make some call, or hold something'),
  )
    .option('--connector <slug>', "calls of this connector; [tool] is then a pattern for the connector's tools")
    .option('--permission <names>', 'holding one of these Kortix permissions, with commas between', names)
    .option('--secret <names>', 'receiving one of these secrets', names)
    .option('--app <names>', 'being granted one of these Apps', names)
    .option('--skill <names>', 'loading one of these skills', names)
    .action(async (tool: string | undefined, patterns: string[], flags: ProjectFlags & TeamOptions & Query) => {
      const { connector, permission, secret, app, skill, harness, ceilings } = flags;
      const subjects = [connector ?? tool, permission, secret, app, skill].filter((subject) => subject !== undefined);
      if (subjects.length !== 1) throw new RemitError('usage', USAGE);
      const checkout = await Checkout.openForProof(flags);
      const query = {
        tool,
        input: patterns.length > 0 ? patterns : undefined,
        connector,
        permission,
        secret,
        app,
        skill,
      };
      printAnswer(flags, checkout.project.who(query, { harness, ceilings }), (holders) => whoText(checkout, holders));
    });
}

function whoText(checkout: Checkout, holders: Holder[]): Text[] {
  const lines = holders.map((holder) => {
    const { action, file, range } = holder;
    const place = file && range ? dim(` (${checkout.place({ file, range })})`) : '';
    return [bold(inColourOf(action, action.padEnd(8))), prose(holderMessage(holder)), place];
  });
  return [...(lines.length > 0 ? lines : ['No agent can.']), ...checkout.errorNotice().map(prose)];
}
