import type { Glue } from '../generated/core.js';

const LAST_ASCII = 0x7f;

/** A buffer in the module's memory, through which a short call passes with nothing allocated on either side. */
export class Inbox {
  readonly #memory: { buffer: ArrayBuffer };
  readonly #address: number;
  readonly #length: number;
  #bytes = new Uint8Array(0);

  constructor(glue: Glue) {
    [this.#memory, this.#address, this.#length] = glue.inbox();
  }

  /** Writes one text after the other, and says whether they fit and are ASCII. */
  write(first: string, second: string): boolean {
    if (first.length + second.length > this.#length) return false;
    // When the memory grows, it empties every view of it.
    if (this.#bytes.length === 0) this.#bytes = new Uint8Array(this.#memory.buffer, this.#address, this.#length);
    return (copy(first, this.#bytes, 0) | copy(second, this.#bytes, first.length)) <= LAST_ASCII;
  }
}

/** Returns the union of the code units' bits. */
function copy(text: string, bytes: Uint8Array, at: number): number {
  let bits = 0;
  for (let i = 0; i < text.length; i += 1) {
    const unit = text.charCodeAt(i);
    bytes[at + i] = unit;
    bits |= unit;
  }
  return bits;
}
