import { createGlue, type Glue } from '../generated/host.js';
import carried from '../generated/host-base64.js';
import { compileCarried } from './carried.js';
import { WasmModule } from './module.js';

/** The host's module. */
export const hostModule = new WasmModule<Glue>(createGlue, () => compileCarried(carried));
