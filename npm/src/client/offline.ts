// The functions that need no client and send nothing.
import type { AuthoredMessage, MessageHeader, SessionMessageAuthors, Transcript } from './types/messages.js';
import type { CapabilityName, Health } from './types/sessions.js';
import { wasm } from './wasm.js';

/**
 * Whether a daemon with these `capabilities` has a `session.` feature. It is true while the list is unknown, and for
 * an old daemon that lists no such feature. Test other entries, such as `file.import`, with `includes`.
 */
export function runtimeSupports<Name extends string>(
  capabilities: readonly string[] | null | undefined,
  capability: CapabilityName<Name>,
): boolean {
  return wasm.call((glue) => glue.runtimeSupports(capabilities, capability));
}

/** Test the result's `ok` first: this is also true for the body of a proxy's error. */
export function isRuntimeReady(health: Health | null | undefined): boolean {
  return wasm.call((glue) => glue.isRuntimeReady(health));
}

/** A new message id. It sorts after each id in `after`, unless that one is over an hour ahead. */
export function mintWireMessageId(options?: { nowMs?: number; after?: readonly string[] }): string {
  return wasm.call((glue) => glue.mintWireMessageId(options));
}

/** The header that `text` begins with, or `null`. It needs the line breaks that `detail: 'full'` keeps. */
export function parseMessageHeader(text: string): MessageHeader | null {
  return wasm.call((glue) => glue.parseMessageHeader(text));
}

/** The messages of a transcript read with `detail: 'full'`, each with its recorded author and without its header. */
export function joinAuthors(
  transcript: Pick<Transcript, 'messages' | 'complete'>,
  authors: SessionMessageAuthors | null | undefined,
): AuthoredMessage[] {
  return wasm.call((glue) => glue.joinAuthors(transcript, authors));
}
