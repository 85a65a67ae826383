import { parseArgs } from 'node:util';
import type { RemoteOptions } from './remote.js';

const SESSION_ID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;
const OPTIONS = {
  prompt: { type: 'string', short: 'p' },
  project: { type: 'string' },
  name: { type: 'string' },
  host: { type: 'string' },
  json: { type: 'boolean' },
} as const;

export interface SendArguments extends RemoteOptions {
  /** One session id, or email addresses as they were typed. */
  to: string | string[];
  text: string;
  name?: string | undefined;
}

export class UsageError extends Error {}

/** Reads the words after `send` as Kortix's command does. */
export function parseSendArguments(args: string[]): SendArguments {
  const { values, positionals } = readOptions(args);
  const { prompt, ...options } = values;
  const isTarget = (word: string) => SESSION_ID.test(word) || isEmail(word);
  const firstOther = positionals.findIndex((word) => !isTarget(word));
  const words = firstOther < 0 ? [] : positionals.slice(firstOther);
  const targets = positionals.slice(0, positionals.length - words.length);
  const sessions = targets.filter((target) => SESSION_ID.test(target));
  const text = (prompt ?? words.join(' ')).trim();

  if (prompt !== undefined && words.length > 0) {
    throw new UsageError(`With -p, every other word is a target, and "${words[0]}" is not one.`);
  }
  if (targets.length === 0) throw new UsageError('Begin with a target: email addresses, or a session id.');
  if (sessions.length > 0 && targets.length > 1) {
    throw new UsageError('Send either to people or to one session, with no other target.');
  }
  if (text === '') throw new UsageError('There is no text to send. Text that looks like a target needs -p.');
  return { ...options, to: sessions[0] ?? targets, text };
}

function readOptions(args: string[]) {
  const { tokens } = parseArgs({ args, options: OPTIONS, allowPositionals: true, strict: false, tokens: true });
  for (const token of tokens) {
    const word = args[token.index] ?? '';
    if (token.kind === 'positional' && !word.startsWith('-')) continue;
    const isKnown = token.kind === 'option' && Object.hasOwn(OPTIONS, token.name);
    if (!isKnown || (word !== '-p' && !word.startsWith('--')) || word.startsWith('--json=')) {
      throw new UsageError(`"${word}" is not an option. Text that begins with "-" needs --prompt=<text>.`);
    }
    if (token.name !== 'json' && !token.inlineValue && (!token.value || token.value.startsWith('-'))) {
      throw new UsageError(`${word} needs a value. One that begins with "-" is written --${token.name}=<value>.`);
    }
  }
  return parseArgs({ args, options: OPTIONS, allowPositionals: true });
}

/** Stricter than a host, so that a word such as `me@home` can begin the text. */
function isEmail(word: string): boolean {
  const [local, domain, ...more] = word.split('@');
  return !/\s/.test(word) && more.length === 0 && local !== '' && (domain?.slice(1, -1).includes('.') ?? false);
}
