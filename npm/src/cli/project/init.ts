import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import { openProject, RemitError, type RuleResult } from '../../index.js';
import { placeInRepository } from '../../node/git.js';
import { printAnswer } from './answers.js';
import { RULES_FILE } from './check.js';
import { Checkout } from './checkout.js';
import { type ProjectFlags, projectCommand } from './flags.js';
import { editing, save } from './save.js';
import { bold, count, paragraphs, prose, section, type Text } from './terminal.js';
import { type Draft, pinningRules, ruleLines, USUAL } from './usual-rules.js';

const WORKFLOW = '.github/workflows/remit.yml';

interface Flags extends ProjectFlags {
  workflow?: boolean;
}

interface Started {
  /** The paths that were written, and those that were there already. */
  written: string[];
  kept: string[];
  /** The names of the rules that were written. */
  rules: string[];
  /** The usual rules that do not hold. */
  broken: RuleResult[];
}

export function addInit(program: Command): void {
  projectCommand(program, 'init', `write a ${RULES_FILE} of rules that the project keeps today`)
    .option('--workflow', `also write ${WORKFLOW}, which checks each pull request`)
    .action(async (flags: Flags) => {
      const started: Started = { written: [], kept: [], rules: [], broken: [] };
      const checkout = await Checkout.open(flags);
      const repository = flags.workflow ? await placeInRepository(checkout.root) : undefined;
      await editing(
        () => Checkout.openForProof(flags),
        (checkout) => writeRules(checkout, started),
      );
      if (repository) {
        const hasRisks = checkout.project.validate().diagnostics.some(({ severity }) => severity === 'risk');
        const text = workflow(repository.prefix, hasRisks, flags.manifest && checkout.project.manifestPath);
        await editing(
          () => Checkout.openForReview({ dir: repository.top }),
          (top) => create(top, WORKFLOW, () => text, started),
        );
      }
      printAnswer(flags, started, () => startedText(started, flags));
    });
}

async function create(checkout: Checkout, file: string, write: () => string, started: Started): Promise<void> {
  const exists = existsSync(join(checkout.root, file));
  if (!exists) await save(checkout, { ...checkout.project.files(), [file]: write() });
  (exists ? started.kept : started.written).push(checkout.path(file));
}

function writeRules(checkout: Checkout, started: Started): Promise<void> {
  const write = () => {
    const { kept, broken } = sortRules(checkout);
    started.rules = kept.map(({ name }) => name);
    started.broken = broken.map(({ result }) => result);
    return rulesFile(
      kept,
      broken.map(({ draft }) => draft),
    );
  };
  return create(checkout, RULES_FILE, write, started);
}

function rulesFile(kept: Draft[], broken: Draft[]): string {
  const unmet =
    broken.length > 0 ? ['', '# These do not hold yet. Take the `#` away, and `remit check` shows what to mend.'] : [];
  const rules = [...kept.flatMap(ruleLines), ...unmet, ...broken.flatMap(ruleLines).map((line) => `# ${line}`)];
  const header = '# What must stay true of our agents. `remit check` proves it, and Kortix ignores this file.';
  return [header, 'rules:', ...rules.map((line) => line && `  ${line}`), ''].join('\n');
}

/** Each rule is proved as it will be written. */
function sortRules(checkout: Checkout) {
  const { project } = checkout;
  if (!project.readable) {
    throw new RemitError(
      'unreadable-manifest',
      'The manifest cannot be read, so no rule can be proved. Run `remit validate`.',
    );
  }
  const drafts = [...USUAL, ...pinningRules(project)];
  const numbered = drafts.map((draft, at) => ({ ...draft, name: `r${at}` }));
  const copy = openProject(
    { ...project.files(), [RULES_FILE]: rulesFile(numbered, []) },
    { manifest: project.manifestPath },
  );
  const { rules } = copy.check();
  const tried = drafts.map((draft, at) => ({ draft, result: { ...(rules[at] as RuleResult), name: draft.name } }));
  const firstOfEach = (all: typeof tried) =>
    all.filter(({ draft }, at) => all.findIndex((other) => other.draft.name === draft.name) === at);
  const kept = firstOfEach(tried.filter(({ result }) => result.status === 'holds')).map(({ draft }) => draft);
  const broken = firstOfEach(
    tried.filter(({ draft }) => USUAL.includes(draft) && kept.every(({ name }) => name !== draft.name)),
  );
  return { kept, broken: broken.map(({ draft, result: { file, range, ...result } }) => ({ draft, result })) };
}

/** It passes today, so it fails on risks only if there are none yet. */
function workflow(folder: string, hasRisks: boolean, manifest?: string): string {
  // Through the environment, a name stays text whatever the shell would make of it.
  const settings = Object.entries({ PROJECT: folder.replace(/\/$/, ''), MANIFEST: manifest }).filter(
    ([, value]) => value,
  );
  const literal = (value?: string) =>
    JSON.stringify(value).replaceAll('${{', (opening) => `${opening} '${opening}' }}`);
  const environment = settings.map(([name, value]) => `      ${name}: ${literal(value)}\n`).join('');
  const place = `${folder ? ' --dir "$PROJECT"' : ''}${manifest ? ' --manifest "$MANIFEST"' : ''}`;
  return `name: Remit
on: pull_request
permissions:
  contents: read
jobs:
  remit:
    runs-on: ubuntu-latest
${environment && `    env:\n${environment}`}    steps:
      - uses: actions/checkout@v4
        with: { fetch-depth: 0 } # the review needs the merge base
      - uses: actions/setup-node@v4
        with: { node-version: 22 }
      - run: npm ci # agent-remit is among the devDependencies
      - run: npx --no remit validate${place} --format github ${hasRisks ? '# once its risks are mended, add: ' : ''}--fail-on risk
      - run: npx --no remit check${place} --format github
        if: success() || failure()
      - run: npx --no remit review${place} --format markdown --fail-on-wider >> "$GITHUB_STEP_SUMMARY"
        if: success() || failure()
`;
}

function startedText({ written, kept, rules, broken }: Started, flags: Flags): Text[] {
  const reason = ({ name, violations: [first], notes }: RuleResult) => [
    bold(name),
    ': ',
    prose(first?.message ?? notes.join(' ')),
  ];
  const offer = `\`remit init --workflow\` writes ${WORKFLOW}, which checks each pull request on GitHub.`;
  return paragraphs([
    [
      ...written.map((path) => `Wrote ${path}.`),
      ...kept.map((path) => `${path} is there already, and stays as it is.`),
    ],
    section(`${count(rules.length, 'rule')} that ${rules.length === 1 ? 'holds' : 'hold'} today`, rules),
    section('Usual rules that do not hold, and are left as comments', broken.map(reason)),
    [prose(flags.workflow ? 'The workflow runs `npm ci`, so `agent-remit` must be among the devDependencies.' : offer)],
  ]);
}
