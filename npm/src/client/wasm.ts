import { createGlue, type Glue } from '../generated/client.js';
import base64 from '../generated/client-base64.js';
import { decodeBase64 } from '../wasm/base64.js';
import { WasmModule } from '../wasm/module.js';
import { errorOf, type Fault } from './errors.js';

export const wasm = new WasmModule<Glue>(createGlue, () => new WebAssembly.Module(decodeBase64(base64)));

/** Runs a binding that reaches the network. Whatever goes wrong is a rejection, never a throw. */
export async function request<T>(use: (glue: Glue) => Promise<T>): Promise<T> {
  const outcome = wasm.call(use);
  try {
    return await outcome;
  } catch (fault) {
    throw errorOf(fault as Fault);
  }
}
