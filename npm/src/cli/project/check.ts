import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import { RemitError, type TeamOptions } from '../../index.js';
import { annotations } from './annotations.js';
import { Checkout } from './checkout.js';
import { fail } from './failure.js';
import { ruleFindings } from './findings.js';
import { formatOption, type ProjectFlags, projectCommand, withProofFlags } from './flags.js';
import { rulesVerdict, ruleText } from './rules-text.js';
import { printSarif } from './sarif.js';
import { bold, paragraphs, print, printJson, prose } from './terminal.js';

export const RULES_FILE = 'remit.yaml';

interface Flags extends ProjectFlags, TeamOptions {
  format: 'text' | 'json' | 'github' | 'sarif';
}

export function addCheck(program: Command): void {
  withProofFlags(projectCommand(program, 'check', `prove the team's rules in ${RULES_FILE}, or show what breaks them`))
    .addOption(formatOption('github', 'sarif'))
    .action(check);
}

async function check(flags: Flags): Promise<void> {
  const checkout = await Checkout.open(flags);
  refuseUnreadRules(checkout);
  const answer = checkout.project.check({ harness: flags.harness, ceilings: flags.ceilings });
  const [format, findings] = [flags.json ? 'json' : flags.format, ruleFindings(checkout, answer.rules)];
  const verdict = answer.rules.length > 0 ? rulesVerdict(answer.rules) : noRules(checkout);
  if (format === 'json') printJson(answer);
  else if (format === 'sarif') await printSarif(checkout, 'check', findings);
  else {
    // An annotation's place is not shown in the log, so the text goes with it.
    const marks = format === 'github' ? annotations(checkout, findings) : [];
    print(paragraphs([marks, answer.rules.flatMap((rule) => ruleText(checkout, rule)), [bold(prose(verdict))]]));
  }
  if (!answer.holds) fail(checkout, findings, verdict, format === 'json' || format === 'sarif');
}

function noRules({ project }: Checkout): string {
  if (project.get(RULES_FILE) !== undefined) return `\`${RULES_FILE}\` has no rules, so nothing was checked.`;
  return `There is no \`${RULES_FILE}\`, so nothing was checked. \`remit init\` writes one.`;
}

/** Rules that are on disk and go unread must not pass for none. */
function refuseUnreadRules(checkout: Checkout): void {
  const name = [RULES_FILE, 'remit.yml', '.remit.yaml', '.remit.yml'].find((name) =>
    existsSync(join(checkout.root, name)),
  );
  if (!name || checkout.project.get(RULES_FILE) !== undefined) return;
  const advice =
    name === RULES_FILE ? 'It must be a file that git does not ignore.' : `Rename it to \`${RULES_FILE}\`.`;
  throw new RemitError('read-failed', `\`${checkout.path(name)}\` is not read, so no rule was checked. ${advice}`);
}
