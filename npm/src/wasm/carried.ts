import { decompress } from '../generated/fzstd.js';

/**
 * The module that an entry carries. That is Zstandard in base64 (`scripts/carry.js`), except in the package's copies
 * for edge runtimes, which may not compile bytes and so import it compiled (`scripts/edge.js`).
 */
export function compileCarried(carried: string | WebAssembly.Module): WebAssembly.Module {
  if (typeof carried === 'string') return new WebAssembly.Module(decompress(decodeBase64(carried)) as BufferSource);
  // Next.js compiles it in another realm, where it would fail the glue's `instanceof`.
  return Object.setPrototypeOf(carried, WebAssembly.Module.prototype);
}

/** An indexed loop, because `Uint8Array.from(text, fn)` is far slower on a module of this size. */
function decodeBase64(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i += 1) bytes[i] = text.charCodeAt(i);
  return bytes;
}
