import { type Command, Option } from 'commander';
import { HARNESSES } from '../../core/agent.js';
import { type Actor, type Ceiling, type Harness, RemitError, type Role, review } from '../../index.js';
import { git, gitLine } from '../../node/git.js';
import { listProject } from '../../node/read-project.js';
import { Checkout } from './checkout.js';
import { ceilingOption, type ProjectFlags, projectCommand, roleOption } from './flags.js';
import { reviewMarkdown, reviewText } from './review-text.js';
import { print, printJson } from './terminal.js';

interface Flags extends ProjectFlags {
  format: 'text' | 'json' | 'markdown';
  harness?: Harness;
  as?: string;
  ceiling?: Ceiling;
  role?: Role;
  failOnWider?: boolean;
}

export function addReview(program: Command): void {
  const description =
    'say what the working tree newly allows, against a git ref or the merge base with the default branch';
  projectCommand(program, 'review [base-ref]', description)
    .addOption(new Option('--format <format>', 'how to print').choices(['text', 'json', 'markdown']).default('text'))
    .addOption(
      new Option(
        '--harness <harness>',
        'compare on this one alone, and not on each that the project can run on',
      ).choices(HARNESSES),
    )
    .option('--as <agent>', 'also say whether this agent may merge it')
    .addOption(ceilingOption())
    .addOption(roleOption('also say whether a person with this role may merge it'))
    .option('--fail-on-wider', 'exit 1 unless it is proved that no agent gains anything')
    .action(reviewChange);
}

async function reviewChange(ref: string | undefined, flags: Flags): Promise<void> {
  // Deleting the manifest lifts every limit, so that too is a change to review.
  const head = await Checkout.openForReview(flags);
  const compared = ref === undefined ? await mergeBase(head.root) : { base: ref };
  const manifest = flags.manifest === undefined ? undefined : head.project.manifestPath;
  const { project: base, load } = await listProject(head.root, { ref: compared.base, manifest, withIds: true });
  await load({ review: true });
  if (base.get(base.manifestPath) === undefined) head.requireManifest();

  const { harness } = flags;
  const answer = { ...compared, harness, ...review(base, head.project, { harness, actor: actorOf(flags) }) };
  if (flags.json || flags.format === 'json') printJson(answer);
  else print((flags.format === 'markdown' ? reviewMarkdown : reviewText)(head, answer));
  if (flags.failOnWider && answer.wider) process.exitCode = 1;
}

function actorOf({ as, ceiling, role }: Flags): Actor | undefined {
  const person = role && { role };
  return as === undefined ? person : { agent: as, ceiling, person };
}

async function mergeBase(dir: string): Promise<{ base: string; defaultBranch: string }> {
  await git(dir, ['rev-parse', '--git-dir']);
  const branch = await defaultBranch(dir);
  const commit = await gitLine(dir, ['merge-base', 'HEAD', branch]);
  if (commit) return { base: commit, defaultBranch: branch };
  const advice = 'In a shallow clone, fetch more history; or name the ref to compare with.';
  throw new RemitError('no-merge-base', `HEAD and \`${branch}\` have no commit in common. ${advice}`);
}

async function defaultBranch(dir: string): Promise<string> {
  const target = process.env.GITHUB_BASE_REF;
  const named = await gitLine(dir, ['symbolic-ref', '--short', 'refs/remotes/origin/HEAD']);
  for (const branch of target ? [`origin/${target}`] : [named, 'origin/main', 'origin/master', 'main', 'master']) {
    if (branch && (await gitLine(dir, ['rev-parse', '--verify', '--quiet', `${branch}^{commit}`]))) return branch;
  }
  throw new RemitError('unknown-ref', 'The default branch was not found. Fetch it, or name the ref to compare with.');
}
