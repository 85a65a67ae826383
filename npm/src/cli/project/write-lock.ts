// One writer at a time. Each makes a folder with a name of its own, and has the lock if it then sees no other's.
// No two share a name, so clearing away what a dead process left can never take the lock from a live one.
import { createHash, randomBytes } from 'node:crypto';
import { lstatSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';

const CLAIM = /^\.remit-save-(\w+)-(\d+)-\w+$/;
/**
 * A save takes milliseconds. This frees a lock whose process cannot be asked: another machine's, or a container's. A
 * writer that was only slow then fails, since what it meant to write was in its folder.
 */
const LONGEST_HOLD_MS = 10_000;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export interface Lock {
  /** Its own folder, which is removed with everything in it. */
  folder: string;
  /** The folders of writers that died. */
  abandoned: string[];
}

/** Runs `work` while no other process that locks `place` does, and holds back a signal to stop until it has ended. */
export async function withLock<T>(place: string, work: (lock: Lock) => T): Promise<T> {
  for (;;) {
    const outcome = await undisturbed(() => tryLock(place, work));
    if (outcome) return outcome.value;
    await sleep(5 + Math.random() * 45);
  }
}

/** The folders in `place` of the writers that are at work, or died at it. */
export function claimsIn(place: string): string[] {
  const claims = readdirSync(place, { withFileTypes: true }).filter((one) => one.isDirectory() && CLAIM.test(one.name));
  return claims.map(({ name }) => name);
}

/** Asked only by a command that writes, since Deno wants a permission for it. */
function thisMachine(): string {
  return createHash('sha256').update(hostname()).digest('hex').slice(0, 8);
}

function tryLock<T>(place: string, work: (lock: Lock) => T): { value: T } | undefined {
  const own = `.remit-save-${thisMachine()}-${process.pid}-${randomBytes(6).toString('hex')}`;
  const folder = join(place, own);
  mkdirSync(folder);
  try {
    writeFileSync(join(folder, '.gitignore'), '*\n');
    const others = claimsIn(place).filter((name) => name !== own);
    if (others.some((name) => isHeld(place, name))) return undefined;
    return { value: work({ folder, abandoned: others.map((name) => join(place, name)) }) };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function isHeld(place: string, name: string): boolean {
  const touched = lstatSync(join(place, name), { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
  if (Math.abs(Date.now() - touched) > LONGEST_HOLD_MS) return false;
  const [, machine, pid] = CLAIM.exec(name) ?? [];
  return machine !== thisMachine() || isAnotherProcess(Number(pid));
}

function isAnotherProcess(pid: number): boolean {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

async function undisturbed<T>(work: () => T): Promise<T> {
  let received: NodeJS.Signals | undefined;
  const hold = (signal: NodeJS.Signals) => {
    received = signal;
  };
  for (const signal of SIGNALS) process.on(signal, hold);
  try {
    return work();
  } finally {
    // Node hears signals once in each turn of its loop, and this one may be past that point.
    await nextTurn();
    await nextTurn();
    for (const signal of SIGNALS) process.off(signal, hold);
    if (received) process.kill(process.pid, received);
  }
}
