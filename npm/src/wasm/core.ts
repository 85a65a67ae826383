import { createGlue, type Glue } from '../generated/core.js';
import carried from '../generated/core-base64.js';
import { compileCarried } from './carried.js';
import { WasmModule } from './module.js';

/** The governance module, from the copy that the package carries. */
export const core = new WasmModule<Glue>(createGlue, () => compileCarried(carried));
