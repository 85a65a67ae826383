import { attempt } from '../attempt';
import { DraftError } from './draft';

const MAX_FILE_BYTES = 2 * 1024 * 1024;

/** The text of a file that the visitor picked, to the byte. `path` names it if it is refused. */
export async function readText(file: File, path: string): Promise<string> {
  if (file.size > MAX_FILE_BYTES) throw new DraftError(`\`${path}\` is larger than 2 MiB`);
  const bytes = await file.arrayBuffer();
  // A byte order mark is kept, since Kortix stumbles over some and Remit says so.
  const decoded = attempt(() => new TextDecoder('utf-8', { ignoreBOM: true, fatal: true }).decode(bytes)).value;
  // UTF-16 can pass for UTF-8, with a zero in every other byte.
  if (decoded === undefined || decoded.includes('\0')) throw new DraftError(`\`${path}\` is not UTF-8 text`);
  return decoded;
}
