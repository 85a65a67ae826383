import { createGlue, type Glue } from '../generated/validate.js';
import carried from '../generated/validate-base64.js';
import { compileCarried } from './carried.js';
import { WasmModule } from './module.js';

/** The module that only checks one file. */
export const validator = new WasmModule<Glue>(createGlue, () => compileCarried(carried));
