import assert from 'node:assert/strict';

/** The seeds that a test runs. `SEEDS=5000` runs more, and `SEEDS=71-71` only that one. */
export function seeds(count) {
  const [last, first = 1] = (process.env.SEEDS ?? `${count}`).split('-').map(Number).reverse();
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

/** Fails if `faultOf` gives a text for any seed. It shows the first fault whole, and one line of each other. */
export function checkSeeds(count, faultOf) {
  const faults = seeds(count).flatMap((seed) => faultOf(seed)?.replace(/^/, `Seed ${seed}: `) ?? []);
  if (faults.length > 0) assert.fail([faults[0], ...faults.slice(1).map((fault) => fault.split('\n')[0])].join('\n'));
}

/** The lines in which two sets of files differ: a summary on the first line, and then every file in full. */
export function difference(before, after) {
  const paths = Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path]);
  const changed = paths.map((path) => {
    const [old, next] = [before, after].map((files) => files[path]?.split('\n') ?? ['(no file)']);
    while (old.length > 0 && old[0] === next[0]) for (const lines of [old, next]) lines.shift();
    while (old.length > 0 && old.at(-1) === next.at(-1)) for (const lines of [old, next]) lines.pop();
    const [from, to] = [old, next].map((lines) => lines.join(' ').replace(/\s+/g, ' ').slice(0, 60));
    return `${path}: ${from} => ${to}`;
  });
  return changed.length > 0 ? `${changed.join('; ')}\n${listing(after)}` : '';
}

export function listing(files) {
  return Object.entries(files)
    .map(([path, text]) => `=== ${path}\n${text}`)
    .join('');
}
