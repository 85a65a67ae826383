import { createGlue, type Glue } from '../generated/client.js';
import carried from '../generated/client-base64.js';
import { compileCarried } from '../wasm/carried.js';
import { WasmModule } from '../wasm/module.js';
import { errorOf, type Fault } from './errors.js';

export const wasm = new WasmModule<Glue>(createGlue, () => compileCarried(carried));

/** Runs a binding that reaches the network. Whatever goes wrong is a rejection, never a throw. */
export async function request<T>(use: (glue: Glue) => Promise<T>): Promise<T> {
  const outcome = wasm.call(use);
  try {
    return await outcome;
  } catch (fault) {
    throw errorOf(fault as Fault);
  }
}
