// How the time and memory of `replay` and `tighten` grow with the number of calls.
import { execFileSync } from 'node:child_process';
import { openProject } from 'agent-remit';
import { OPEN_PROJECT, SESSION } from '../../npm/test/core/coding-session.js';
import { duration, watchMemory } from './measure.js';

const memory = watchMemory();

// WebAssembly memory never shrinks, so each size has a process of its own.
if (process.argv[2]) {
  const calls = Array.from({ length: Number(process.argv[2]) }, (_, at) => {
    const { tool, input } = SESSION[at % SESSION.length];
    return { tool, input: input?.replace('src/', `src/${at}/`) };
  });
  const agent = openProject(OPEN_PROJECT).agent('dev');
  agent.tighten(SESSION);
  const before = memory();
  const times = ['replay', 'tighten'].map((method) => {
    const start = process.cpuUsage();
    agent[method](calls);
    return `${method} ${duration(process.cpuUsage(start).user / 1000)}`;
  });
  console.log(`  ${calls.length} calls: ${times.join(', ')} of CPU, ${((memory() - before) / 1e6).toFixed(1)} MB`);
} else {
  for (const size of ['10000', '100000']) {
    execFileSync(process.execPath, [import.meta.filename, size], { stdio: 'inherit' });
  }
}
