import { createGlue, type Glue } from '../generated/host.js';
import base64 from '../generated/host-base64.js';
import { decodeBase64 } from './base64.js';
import { WasmModule } from './module.js';

/** The host's module. */
export const hostModule = new WasmModule<Glue>(createGlue, () => new WebAssembly.Module(decodeBase64(base64)));
