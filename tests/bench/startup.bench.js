// From the import to the first result, each time in a new process.
import { execFileSync } from 'node:child_process';
import { duration, median } from './measure.js';
import { realisticManifest } from './realistic.js';

const ROUNDS = 21;
const CALLS = { 'agent-remit': 'validate', 'agent-remit/validate': 'validate', yaml: 'parse' };
const text = realisticManifest(1, 2);

function firstResult([name, call]) {
  const script = `const [start, before] = [performance.now(), process.cpuUsage()];
    (await import('${name}')).${call}(${JSON.stringify(text)});
    const { user, system } = process.cpuUsage(before);
    console.log(JSON.stringify({ wall: performance.now() - start, cpu: (user + system) / 1000 }));`;
  return JSON.parse(
    execFileSync(process.execPath, ['--input-type=module', '--eval', script], { cwd: import.meta.dirname }),
  );
}

const rounds = Array.from({ length: ROUNDS }, () => Object.entries(CALLS).map(firstResult));
for (const [at, name] of Object.keys(CALLS).entries()) {
  const [wall, cpu] = ['wall', 'cpu'].map((clock) => duration(median(rounds.map((round) => round[at][clock]))));
  console.log(`  ${name}: ${wall}, and ${cpu} of processor time`);
}
