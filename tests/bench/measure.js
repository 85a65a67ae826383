// Rivals take turns in short rounds, so that whatever else the machine is doing slows them alike.
const ROUNDS = 21;
const ROUND_MS = 25;
const WARM_UP_MS = 400;

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The processor time of this process, in milliseconds. A busy machine changes it far less than the clock's. */
export function processorTime() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** Calls `work` in growing batches for about `ms`, and gives the milliseconds that one call took. */
function time(work, ms) {
  const start = processorTime();
  let calls = 0;
  for (let batch = 1; processorTime() - start < ms; batch += 1 + (batch >> 2)) {
    for (let i = 0; i < batch; i += 1) work(calls + i);
    calls += batch;
  }
  return (processorTime() - start) / calls;
}

/** For each contender, its median time, and the median over the rounds of its time divided by the first's. */
export function race(contenders) {
  const works = Object.values(contenders);
  for (const work of works) time(work, WARM_UP_MS);
  const rounds = Array.from({ length: ROUNDS }, () => works.map((work) => time(work, ROUND_MS)));
  return Object.keys(contenders).map((name, at) => ({
    name,
    ms: median(rounds.map((round) => round[at])),
    ratio: median(rounds.map((round) => round[at] / round[0])),
  }));
}

export function duration(ms) {
  const [value, unit] = ms < 1e-3 ? [ms * 1e6, 'ns'] : ms < 1 ? [ms * 1e3, 'µs'] : [ms, 'ms'];
  return `${Number(value.toPrecision(3))} ${unit}`;
}

/** Prints Remit's time, and how many times faster it is than each rival. */
export function report(title, contenders) {
  const [remit, ...rivals] = race(contenders);
  const against = rivals.map(({ name, ms, ratio }) => `${Number(ratio.toPrecision(3))}× ${name} (${duration(ms)})`);
  console.log(`  ${title}: ${duration(remit.ms)}; ${against.join(', ')}`);
}

/** The linear memory of the WebAssembly instance that is made next. Call it before Remit's first use. */
export function watchMemory() {
  let memory;
  WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
    construct(Instance, args) {
      const instance = new Instance(...args);
      memory = instance.exports.memory;
      return instance;
    },
  });
  return () => memory.buffer.byteLength;
}
