import { RemitError } from '../error.js';

type GlueFactory<Glue> = () => Glue & { initSync(source: { module: object }): unknown };

/** How Rust refuses a call: it returns `Err` with a plain object, which leaves the instance sound. */
interface Refusal {
  code: string;
  message: string;
}

function isRefusal(thrown: unknown): thrown is Refusal {
  return typeof thrown === 'object' && thrown !== null && !(thrown instanceof Error) && 'code' in thrown;
}

/** A WebAssembly module that is instantiated on first use, and again after a trap. */
export class WasmModule<Glue extends object> {
  readonly #createGlue: GlueFactory<Glue>;
  readonly #compile: () => WebAssembly.Module;
  #compiled: WebAssembly.Module | undefined;
  #glue: Glue | undefined;

  constructor(createGlue: GlueFactory<Glue>, compile: () => WebAssembly.Module) {
    this.#createGlue = createGlue;
    this.#compile = compile;
  }

  /** The live instance's bindings. An object made by one instance must never be used with, or freed in, another. */
  get glue(): Glue {
    if (this.#glue) return this.#glue;
    this.#compiled ??= this.#compileOrExplain();
    const glue = this.#createGlue();
    glue.initSync({ module: this.#compiled });
    this.#glue = glue;
    return glue;
  }

  #compileOrExplain(): WebAssembly.Module {
    try {
      return this.#compile();
    } catch (cause) {
      if (cause instanceof RemitError) throw cause;
      const advice = "A Content Security Policy needs 'wasm-unsafe-eval' in script-src.";
      throw new RemitError('wasm-unavailable', `WebAssembly cannot be compiled here (${cause}). ${advice}`, { cause });
    }
  }

  /** Whether `glue` still belongs to the live instance. */
  isLive(glue: Glue): boolean {
    return glue === this.#glue;
  }

  /** Runs `use`, which should do nothing but call the bindings, and turns what it throws into a `RemitError`. */
  call<T>(use: (glue: Glue) => T): T {
    const glue = this.glue;
    try {
      return use(glue);
    } catch (thrown) {
      throw this.recover(thrown);
    }
  }

  /** The error to throw for `thrown`. Anything but a refusal unwound through Rust, so the instance is dropped. */
  recover(thrown: unknown): RemitError {
    if (thrown instanceof RemitError) return thrown;
    if (isRefusal(thrown)) return new RemitError(thrown.code, thrown.message);
    this.#glue = undefined;
    const message = `Remit's WebAssembly module failed (${String(thrown)}). The next call starts it afresh.`;
    return new RemitError('internal-error', message, { cause: thrown });
  }
}
