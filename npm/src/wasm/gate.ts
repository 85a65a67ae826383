import { createGlue, type Glue } from '../generated/gate.js';
import carried from '../generated/gate-base64.js';
import { compileCarried } from './carried.js';
import { WasmModule } from './module.js';

/** The gate's module. */
export const gateModule = new WasmModule<Glue>(createGlue, () => compileCarried(carried));
