// From the import to the first result, each time in a new process.
import { execFileSync } from 'node:child_process';
import { manifestOfSize } from './inputs.js';
import { duration, median } from './measure.js';

const ROUNDS = 21;
const text = manifestOfSize(1000, 2);

function firstResult(name, call) {
  const script = `const start = performance.now();
    (await import('${name}')).${call}(${JSON.stringify(text)});
    console.log(performance.now() - start);`;
  return Number(
    execFileSync(process.execPath, ['--input-type=module', '--eval', script], { cwd: import.meta.dirname }),
  );
}

const rounds = Array.from({ length: ROUNDS }, () => [
  firstResult('agent-remit', 'validate'),
  firstResult('yaml', 'parse'),
]);
const [remit, yaml] = [0, 1].map((at) => duration(median(rounds.map((round) => round[at]))));
console.log(`  import and validate: ${remit}; ${median(rounds.map(([a, b]) => a / b)).toFixed(2)} of yaml's ${yaml}`);
