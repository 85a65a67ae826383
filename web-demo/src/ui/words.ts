export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

export function harnessName(harness: string): string {
  return harness === 'opencode' ? 'OpenCode' : harness;
}

/** Up to `most` names as code, for `Prose`, and a count of the rest. */
export function listed(names: readonly string[], most = names.length): string {
  const shown = names.slice(0, most).map((name) => `\`${name}\``);
  return shown.join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');
}
