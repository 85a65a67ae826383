// Each project has a key of its own, so that two tabs on different projects never overwrite each other.
const PROJECT = 'remit.project.';
const LAST_OPENED = 'remit.last-opened';

export const keyOf = (id: string) => PROJECT + id;

/** A browser that is set to keep no data throws on any use of its storage. Saving reports that; reading finds nothing. */
function read<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

export function storedIds(): string[] {
  const keys = read(() => Object.keys(localStorage)) ?? [];
  return keys.filter((key) => key.startsWith(PROJECT)).map((key) => key.slice(PROJECT.length));
}

export function load(id: string): string | undefined {
  return read(() => localStorage.getItem(keyOf(id))) ?? undefined;
}

export function save(id: string, json: string): void {
  localStorage.setItem(keyOf(id), json);
}

export function remove(id: string): void {
  read(() => localStorage.removeItem(keyOf(id)));
}

/** Keeps what cannot be opened under another key, where the next save does not reach it. */
export function setAside(id: string, json: string): void {
  read(() => localStorage.setItem(`remit.unreadable.${id}`, json));
  remove(id);
}

/** This tab's last project, or for a new tab, any tab's. */
export function lastOpened(): string | undefined {
  return read(() => sessionStorage.getItem(LAST_OPENED) ?? localStorage.getItem(LAST_OPENED)) ?? undefined;
}

export function setLastOpened(id: string): void {
  read(() => {
    for (const storage of [sessionStorage, localStorage]) storage.setItem(LAST_OPENED, id);
  });
}
