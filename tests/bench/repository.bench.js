// The commands that a pull request runs, from start to exit, in a git repository of 20,000 files that runs code.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { MAIN } from '../../npm/test/cli/remit.js';
import { commit, git, link, repository, write } from '../../npm/test/node/folders.js';
import { project, shellRules } from './inputs.js';
import { duration, median } from './measure.js';

const RUNS = 5;
const FILES = 20_000;

const files = project(20, shellRules(50));
files['kortix.yaml'] += 'tools:\n  lookup: tools/lookup.ts\n';
files['tools/lookup.ts'] = "import '../packages/0/0/0.ts';\n";
for (let at = 0; at < FILES; at += 1) {
  const ending = ['ts', 'ts', 'ts', 'tsx', 'py', 'json', 'css', 'md', 'md', 'png'][at % 10];
  files[`packages/${at % 40}/${at % 1000}/${at}.${ending}`] = `export const value = ${at};\n`.repeat(80);
}
const dir = repository({ after: (remove) => process.on('exit', remove) }, files);
git(dir, 'gc', '--quiet');
git(dir, 'switch', '--create', 'topic');

/** The processor time of the children that have ended, where Linux tells it. A busy machine changes it little. */
function childrenCpu() {
  if (process.platform !== 'linux') return Number.NaN;
  const fields = readFileSync('/proc/self/stat', 'utf8').split(') ')[1].split(' ');
  return (Number(fields[13]) + Number(fields[14])) * 10;
}

function time(title, args, status) {
  const runs = Array.from({ length: RUNS }, () => {
    const [start, cpu] = [performance.now(), childrenCpu()];
    const result = spawnSync(process.execPath, [MAIN, ...args], { cwd: dir, encoding: 'utf8' });
    assert.equal(result.status, status, result.stdout + result.stderr);
    return { wall: performance.now() - start, cpu: childrenCpu() - cpu };
  });
  const [wall, cpu] = ['wall', 'cpu'].map((clock) => duration(median(runs.map((run) => run[clock]))));
  console.log(`  ${title}: ${wall}, and ${cpu} of processor time`);
}

const REVIEW = ['review', 'main', '--fail-on-wider'];
time('remit validate', ['validate'], 0);
commit(dir, { 'agents/agent-7.md': `${files['agents/agent-7.md']}Be brief.\n` });
time('remit review, of a prompt', REVIEW, 0);
commit(dir, { 'README.md': 'Read me.\n' });
time('remit review, of a page that code might name', REVIEW, 0);
write(dir, { 'packages/0/0/0.ts': '' });
link(dir, { 'harnesses/pi/extensions/new.ts': '../../../packages/0/0/0.ts' });
time('remit review, of code and a link', REVIEW, 1);
