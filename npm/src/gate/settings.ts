import { Catalog } from './catalog.js';
import type { Effect, Executor } from './executor.js';
import { ensure, isObject } from './input.js';
import { createMemoryGateStore } from './memory-store.js';
import type { GateOptions } from './types.js';

/** The longest wait that `setTimeout` can keep; past it, the timer fires at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

export interface Effects {
  perform: Effect<unknown>;
  undo: Effect<unknown> | undefined;
}

export type Settings = ReturnType<typeof readSettings>;

/** Checks every option but `modes`, and fills in the defaults. */
export function readSettings<Inputs>(options: GateOptions<Inputs>) {
  ensure(isObject(options), 'createGate takes an object with modes and executors.');
  const {
    modes: _modes,
    actions,
    executors,
    beforeAct = [],
    store = createMemoryGateStore(),
    now = () => Date.now(),
    expiresAfterMs = 24 * 60 * 60 * 1000,
    leaseMs = 5 * 60 * 1000,
    hookTimeoutMs = 5000,
    allowUndo = true,
    modelLists = 'conversation',
    ...unknown
  } = options;
  // Ignoring a misspelt `beforeAct` would let through what its hooks were there to stop.
  ensure(Object.keys(unknown).length === 0, `createGate has no option called ${Object.keys(unknown).join(' or ')}.`);
  ensure(Array.isArray(beforeAct) && beforeAct.every(isFunction), 'beforeAct must be a list of functions.');
  const isStore = isObject(store) && [store.insert, store.replace, store.find, store.list].every(isFunction);
  ensure(isStore, 'The store must have insert, replace, find and list.');
  ensure(isFunction(now), 'now must be a function.');
  ensure(typeof allowUndo === 'boolean', 'allowUndo must be true or false.');
  ensure(['conversation', 'person'].includes(modelLists), "modelLists must be 'conversation' or 'person'.");
  const catalog = new Catalog(actions);
  return {
    catalog,
    executors: readExecutors(executors, catalog),
    hooks: [...beforeAct] as NonNullable<GateOptions['beforeAct']>,
    store,
    now: () => readTime(now()),
    expiresAfterMs: readDuration('expiresAfterMs', expiresAfterMs, Number.MAX_SAFE_INTEGER),
    leaseMs: readDuration('leaseMs', leaseMs, MAX_TIMER_MS),
    hookTimeoutMs: readDuration('hookTimeoutMs', hookTimeoutMs, MAX_TIMER_MS),
    allowUndo,
    modelLists,
  };
}

function readExecutors(executors: unknown, { names }: Catalog): Map<string, Effects> {
  ensure(isObject(executors), 'executors must be an object with an entry for each action that the app performs.');
  const effects = new Map<string, Effects>();
  for (const [name, executor] of Object.entries(executors) as [string, Executor<unknown> | undefined][]) {
    ensure(names.includes(name), `There is no action called ${name}. The actions are ${names.join(', ')}.`);
    if (executor === undefined) continue;
    const perform = readEffect(executor, `The executor of ${name}`);
    const undo = typeof executor.undo === 'function' ? { run: executor.undo.bind(executor) } : executor.undo;
    effects.set(name, { perform, undo: undo === undefined ? undefined : readEffect(undo, `The undo of ${name}`) });
  }
  return effects;
}

function readEffect(effect: Effect<unknown>, what: string): Effect<unknown> {
  ensure(isObject(effect) && isFunction(effect.run), `${what} needs a run function.`);
  ensure(effect.lookUp === undefined || isFunction(effect.lookUp), `${what} has a lookUp that is not a function.`);
  ensure(typeof (effect.dropsRepeats ?? false) === 'boolean', `${what} has a dropsRepeats that is not a boolean.`);
  return effect;
}

function readDuration(name: string, ms: number, max: number): number {
  ensure(Number.isInteger(ms) && ms > 0 && ms <= max, `${name} must be a whole number from 1 to ${max}.`);
  return ms;
}

function readTime(ms: number): number {
  ensure(typeof ms === 'number' && Number.isSafeInteger(Math.floor(ms)), 'now must return a number of milliseconds.');
  return Math.floor(ms);
}

function isFunction(value: unknown): boolean {
  return typeof value === 'function';
}
