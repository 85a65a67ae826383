// How time and memory grow with the input, and that memory does not grow with edits.
import { execFileSync } from 'node:child_process';
import { openProject, validate } from 'agent-remit';
import { agentFile, manifest, project } from './inputs.js';
import { race, watchMemory } from './measure.js';

const [FEW, MANY] = [200, 2000];
const EDITS = 100_000;
const memory = watchMemory();
const megabytes = (bytes) => `${(bytes / 1e6).toFixed(2)} MB`;

// WebAssembly memory never shrinks, so each peak is measured in a process of its own.
if (process.argv[2]) {
  validate('');
  const before = memory();
  validate(manifest(...JSON.parse(process.argv[2])));
  console.log(memory() - before);
  process.exit();
}
const peak = (...input) => Number(execFileSync(process.execPath, [import.meta.filename, JSON.stringify(input)]));

const open = openProject(project(3));
const agent = open.agent('agent-1');
const marks = [];
for (let n = 1; n <= EDITS; n += 1) {
  if (n % 10 === 0) open.set('kortix.yaml', `${manifest(3, 2)}# ${n}\n`);
  else open.set('agents/agent-1.md', agentFile([[`run ${n} *`, 'deny']]));
  open.validate();
  agent.decide('bash', 'run 7');
  if (n === 1000 || n === EDITS) marks.push(`${megabytes(memory())} after ${n}`);
}
console.log(`  memory while editing: ${marks.join(', ')}`);

for (const isWrong of [false, true]) {
  const [small, large] = [FEW, MANY].map((agents) => manifest(agents, 3, isWrong));
  const [, { ratio }] = race({ small: () => validate(small), large: () => validate(large) });
  const space = peak(MANY, 3, isWrong) / peak(FEW, 3, isWrong);
  const input = `${(large.length / small.length).toFixed(1)}× the input, ${isWrong ? 'full of errors' : 'valid'}`;
  console.log(`  ${input}: ${ratio.toFixed(1)}× the time, ${space.toFixed(1)}× the memory`);
}
