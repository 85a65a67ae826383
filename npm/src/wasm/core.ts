import { createGlue, type Glue } from '../generated/core.js';
import base64 from '../generated/core-base64.js';
import { decodeBase64 } from './base64.js';
import { WasmModule } from './module.js';

/** The governance module, from the copy that the package carries. */
export const core = new WasmModule<Glue>(createGlue, () => new WebAssembly.Module(decodeBase64(base64)));
