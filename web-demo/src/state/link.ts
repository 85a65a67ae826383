// A draft in a URL's fragment, which a browser never sends: its JSON, gzipped, in base64url.
import { type Draft, DraftError, readDraft, writeDraft } from './draft';

const PREFIX = '#project=';
const MAX_CHARACTERS = 100_000;
const MAX_BYTES = 4 * 1024 * 1024;

const tooLarge = () => new DraftError('it is too large: a link holds 100,000 characters, which may unpack to 4 MiB');

export function isLink(fragment: string): boolean {
  return fragment.startsWith(PREFIX);
}

export async function writeLink(draft: Draft): Promise<string> {
  const json = new Blob([writeDraft(draft)]);
  if (json.size > MAX_BYTES) throw tooLarge();
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream('gzip'))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(''));
  const fragment = PREFIX + base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
  if (fragment.length > MAX_CHARACTERS) throw tooLarge();
  return fragment;
}

export async function readLink(fragment: string): Promise<Draft> {
  if (fragment.length > MAX_CHARACTERS) throw tooLarge();
  const base64 = fragment.slice(PREFIX.length).replaceAll('-', '+').replaceAll('_', '/');
  const packed = new Blob([Uint8Array.from(atob(base64), (character) => character.charCodeAt(0))]);
  const reader = packed.stream().pipeThrough(new DecompressionStream('gzip')).getReader();
  const chunks: BlobPart[] = [];
  let size = 0;
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    size += chunk.value.length;
    if (size > MAX_BYTES) throw tooLarge();
    chunks.push(chunk.value);
  }
  return readDraft(await new Blob(chunks).text());
}
