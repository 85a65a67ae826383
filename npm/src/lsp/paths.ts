import { isAbsolute, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Nothing for a document that is no file, such as an untitled one or an old revision. */
export function pathOf(uri: string): string | undefined {
  try {
    return fileURLToPath(uri);
  } catch {
    return undefined;
  }
}

/** What a project in `root` calls `path`, if that is inside it. */
export function fileIn(root: string, path: string): string | undefined {
  const parts = relative(root, path);
  return isAbsolute(parts) || parts.split(sep)[0] === '..' ? undefined : parts.replaceAll(sep, '/');
}
