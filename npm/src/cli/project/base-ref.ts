// What a review compares with, when no ref is named.
import { RemitError } from '../../index.js';
import { git, gitLine } from '../../node/git.js';

export async function mergeBase(dir: string): Promise<{ base: string; defaultBranch: string }> {
  await git(dir, ['rev-parse', '--git-dir']);
  const branch = await defaultBranch(dir);
  const commit = await gitLine(dir, ['merge-base', 'HEAD', branch]);
  if (commit) return { base: commit, defaultBranch: branch };
  const problem = (await isShallow(dir))
    ? `This clone is shallow, and lacks the commit at which HEAD left \`${branch}\`. ${howToFetch(branch, true)}`
    : `HEAD and \`${branch}\` have no commit in common. Name the ref to compare with.`;
  throw new RemitError('no-merge-base', problem);
}

async function defaultBranch(dir: string): Promise<string> {
  const target = process.env.GITHUB_BASE_REF;
  const named = await gitLine(dir, ['symbolic-ref', '--short', 'refs/remotes/origin/HEAD']);
  for (const branch of target ? [`origin/${target}`] : [named, 'origin/main', 'origin/master', 'main', 'master']) {
    if (branch && (await gitLine(dir, ['rev-parse', '--verify', '--quiet', `${branch}^{commit}`]))) return branch;
  }
  const wanted = target ? `\`origin/${target}\`` : 'a default branch such as `origin/main`';
  const advice = howToFetch(target || 'main', await isShallow(dir));
  throw new RemitError(
    'unknown-ref',
    `This clone lacks ${wanted}, which the review compares with. ${advice} Or name another ref.`,
  );
}

async function isShallow(dir: string): Promise<boolean> {
  return (await gitLine(dir, ['rev-parse', '--is-shallow-repository'])) === 'true';
}

function howToFetch(ref: string, isShallow: boolean): string {
  const branch = ref.replace(/^origin\//, '');
  const fetch = `git fetch ${isShallow ? '--unshallow ' : ''}origin ${branch}:refs/remotes/origin/${branch}`;
  return `In GitHub Actions, give \`actions/checkout\` \`fetch-depth: 0\`; elsewhere, run \`${fetch}\`.`;
}
