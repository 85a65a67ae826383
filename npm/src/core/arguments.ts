// Types do not bind callers in plain JavaScript, and the bindings trust what they are given.
import { RemitError } from '../error.js';

function kindOf(value: unknown): string {
  if (value === null) return 'null';
  if (typeof value !== 'object') return typeof value;
  return Object.prototype.toString.call(value).slice('[object '.length, -1).toLowerCase();
}

export function invalidArgument(name: string, expected: string, value: unknown): RemitError {
  const shown = typeof value === 'string' ? JSON.stringify(value.slice(0, 200)) : kindOf(value);
  return new RemitError('invalid-argument', `\`${name}\` must be ${expected}; got ${shown}.`);
}

export function checkString(value: unknown, name: string): asserts value is string {
  if (typeof value !== 'string') throw invalidArgument(name, 'a string', value);
}

/** Far longer than any real name or path. It only keeps a stray file's worth of text out of the module. */
const LONGEST_NAME = 2 ** 16;

export function checkName(value: unknown, name: string): string {
  checkString(value, name);
  if (value.length > LONGEST_NAME) throw invalidArgument(name, `at most ${LONGEST_NAME} characters long`, value);
  return value;
}

export function checkChoice(value: unknown, name: string, choices: readonly string[]): void {
  if (!choices.includes(value as string)) throw invalidArgument(name, `one of: ${choices.join(', ')}`, value);
}

/** A copy of a list of strings. */
export function checkStrings(value: unknown, name: string): string[] {
  if (!Array.isArray(value)) throw invalidArgument(name, 'an array of strings', value);
  return Array.from(value, (item, index) => checkName(item, `${name}[${index}]`));
}

export function checkOffset(value: unknown, name: string, length: number): asserts value is number {
  if (typeof value === 'number' && Number.isInteger(value) && value >= 0 && value <= length) return;
  throw invalidArgument(name, `a whole number from 0 to ${length}`, typeof value === 'number' ? `${value}` : value);
}

export function checkRecord(value: unknown, name: string): void {
  if (kindOf(value) !== 'object') throw invalidArgument(name, 'a plain object', value);
}

/** `shape` gives the kinds that each option may have, as in `string or array`. A misspelt option would give a wrong answer. */
export function checkOptions(options: object, shape: Record<string, string>, name = 'options'): void {
  checkRecord(options, name);
  for (const [key, value] of Object.entries(options)) {
    if (value === undefined) continue;
    const expected = Object.hasOwn(shape, key) ? shape[key] : undefined;
    if (!expected) {
      const known = Object.keys(shape).join(', ');
      throw new RemitError('invalid-argument', `\`${name}\` has no \`${key}\`. It takes: ${known}.`);
    }
    if (!expected.split(' or ').includes(kindOf(value))) {
      throw invalidArgument(`${name}.${key}`, `of type ${expected}`, value);
    }
    if (typeof value === 'string') checkName(value, `${name}.${key}`);
  }
}

const EMPTY_OR_DOT_SEGMENT = /(?:^|\/)\.{0,2}(?:\/|$)/;

/** A file listed as `./kortix.yaml` would never be found. */
export function checkPath(value: unknown, name: string): asserts value is string {
  if (!EMPTY_OR_DOT_SEGMENT.test(checkName(value, name))) return;
  throw invalidArgument(name, "a path from the project's root, such as `agents/support.md`", value);
}

export function checkFile(path: unknown, text: unknown): void {
  checkPath(path, 'path');
  if (text !== null && typeof text !== 'string') throw invalidArgument(path, "the file's text or null", text);
}

export function toJson(value: unknown, name: string): string {
  try {
    const json = JSON.stringify(value);
    if (json !== undefined) return json;
  } catch {
    // It holds a cycle or a BigInt.
  }
  throw invalidArgument(name, 'data that can be written as JSON', value);
}
