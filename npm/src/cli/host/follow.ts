import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Files } from '../../host/engine.js';
import { describeThrown } from '../../to-text.js';
import { readServedFiles } from './served-files.js';

const SHORTEST_PAUSE_MS = 300;
/** Keeps the reading of a large project to a twentieth of the time. */
const PAUSE_PER_READ = 20;
const SETTLING_MS = 50;

/**
 * Calls `onChange` whenever the project in `dir` reads differently, for as long as the process runs.
 * It polls, because a recursive watcher would also have to follow `node_modules` and every other ignored folder.
 */
export async function followProject(
  dir: string,
  files: Files,
  onChange: (files: Files) => void,
  onProblem: (message: string) => void,
): Promise<never> {
  let lastProblem: string | undefined;
  let pause = SHORTEST_PAUSE_MS;
  for (let known = files; ; ) {
    await sleep(pause, undefined, { ref: false });
    const started = performance.now();
    try {
      const latest = await readServedFiles(dir);
      pause = Math.max(SHORTEST_PAUSE_MS, (performance.now() - started) * PAUSE_PER_READ);
      if (!isDeepStrictEqual(latest, known) && (await staysSo(dir, latest))) {
        onChange(latest);
        known = latest;
      }
      lastProblem = undefined;
    } catch (error) {
      if (describeThrown(error) !== lastProblem) onProblem(describeThrown(error));
      lastProblem = describeThrown(error);
    }
  }
}

/** A manifest that is caught empty, in the middle of being saved, would lift every agent's limits. */
async function staysSo(dir: string, files: Files): Promise<boolean> {
  await sleep(SETTLING_MS, undefined, { ref: false });
  return isDeepStrictEqual(await readServedFiles(dir), files);
}
