import { useEffect, useSyncExternalStore } from 'react';
import { failed, type Live, LiveStore, LOADING, ready } from './live.js';

export type Engine = typeof import('../index.js');

const engine = new LiveStore<Engine>();
let isRequested = false;

function request(): void {
  if (isRequested) return;
  isRequested = true;
  import('../index.js').then(
    (module) => engine.set(ready(module)),
    (error) => {
      // The next component to mount tries again.
      isRequested = false;
      engine.set(failed(error, 'load-failed'));
    },
  );
}

/** `agent-remit`, fetched in a chunk of its own after the first paint, and never on the server. */
export function useEngine(isNeeded = true): Live<Engine> {
  useEffect(() => {
    if (isNeeded) request();
  }, [isNeeded]);
  return useSyncExternalStore(engine.subscribe, engine.get, () => LOADING);
}
