import { createGlue, type Glue } from '../generated/server.js';
import base64 from '../generated/server-base64.js';
import { decodeBase64 } from './base64.js';
import { WasmModule } from './module.js';

/** The module that the host and the gate share. */
export const server = new WasmModule<Glue>(createGlue, () => new WebAssembly.Module(decodeBase64(base64)));
