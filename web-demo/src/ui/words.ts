export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

export function harnessName(harness: string): string {
  return harness === 'opencode' ? 'OpenCode' : harness;
}
