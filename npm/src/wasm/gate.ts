import { createGlue, type Glue } from '../generated/gate.js';
import base64 from '../generated/gate-base64.js';
import { decodeBase64 } from './base64.js';
import { WasmModule } from './module.js';

/** The gate's module. */
export const gateModule = new WasmModule<Glue>(createGlue, () => new WebAssembly.Module(decodeBase64(base64)));
