// `agent-remit` without the module inside, for those who serve `agent-remit/remit.wasm` themselves.
import { readSession } from './core/calls.js';
import { Project } from './core/project.js';
import { checkPersonalAccess, listPermissions, validateFile } from './core/standalone.js';
import { RemitError } from './error.js';
import { createGlue, type Glue } from './generated/core.js';
import type * as full from './index.js';
import { WasmModule } from './wasm/module.js';

export { applyEdits } from './core/apply-edits.js';
export { review } from './core/review.js';
export type * from './core/types.js';
export { RemitError };

/** `agent-remit/remit.wasm`: compiled, as bytes, or as the response to a request for it. */
export type WasmSource = WebAssembly.Module | BufferSource | Response;

let loaded: WebAssembly.Module | undefined;

const core = new WasmModule<Glue>(createGlue, () => {
  if (loaded) return loaded;
  throw new RemitError('wasm-not-loaded', '`agent-remit/slim` has no module yet. Await `load(wasm)` first.');
});

/** Supplies the module. Every other function works once this resolves. */
export async function load(wasm: WasmSource | PromiseLike<WasmSource>): Promise<void> {
  try {
    const module = await compile(await wasm);
    // Linking fails for the module of another release, whose functions differ.
    createGlue().initSync({ module });
    loaded ??= module;
  } catch (cause) {
    const message = `This is not the \`agent-remit/remit.wasm\` of this release, or it could not be read (${cause}).`;
    throw new RemitError('invalid-wasm', message, { cause });
  }
}

async function compile(source: WasmSource): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  if (!(source instanceof Response)) return WebAssembly.compile(source);
  if (!source.ok) throw new Error(`the response has status ${source.status}`);
  // Not `compileStreaming`, which refuses a server that does not know the `application/wasm` type.
  return WebAssembly.compile(await source.arrayBuffer());
}

export const validate: typeof full.validate = (text, options) => validateFile(core, text, options);
export const openProject: typeof full.openProject = (files, options) => new Project(core, files, options);
export const permissions: typeof full.permissions = (format) => listPermissions(core, format);
export const personalAccess: typeof full.personalAccess = (session, owner) => checkPersonalAccess(core, session, owner);
export const readCalls: typeof full.readCalls = (text) => readSession(core, text);
