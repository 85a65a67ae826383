// The calls of recorded sessions: where they come from, and how they are shown.
import { readFile } from 'node:fs/promises';
import type { Command } from 'commander';
import { type Call, type Project, RemitError, type Replayed, readCalls } from '../../index.js';
import { addHostFlags, type HostFlags, readSessionLog } from '../host/session-log.js';
import { dim, type Text, table } from './terminal.js';

const MOST_LINES = 20;
const WIDEST_INPUT = 100;

export interface SessionLogFlags extends HostFlags {
  session?: string[];
}

/** One call, and how often it was made. The input of one that shows a secret is left out. */
export interface Tally {
  times: number;
  tool: string;
  input?: string;
  secret?: true;
}

export function withSessionLogs(command: Command): Command {
  const collect = (id: string, ids: string[] = []) => [...ids, id];
  return addHostFlags(
    command.option('--session <id>', "also read this session's log from a host; repeatable", collect),
  );
}

export async function loadCalls(files: string[], flags: SessionLogFlags = {}): Promise<Call[]> {
  const { session: ids = [] } = flags;
  if (files.length + ids.length === 0) {
    throw new RemitError('invalid-argument', 'Name an exported session file, or a session with `--session`.');
  }
  const sessions: Call[][] = [];
  for (const file of files) sessions.push(await callsOf(file, () => readFile(file, 'utf8')));
  for (const id of ids) sessions.push(readCalls(await readSessionLog(id, flags)));
  return sessions.flat();
}

async function callsOf(file: string, read: () => Promise<string>): Promise<Call[]> {
  try {
    return readCalls(await read());
  } catch (error) {
    const code = error instanceof RemitError ? error.code : 'read-failed';
    throw new RemitError(code, `\`${file}\` cannot be read: ${(error as Error).message}`);
  }
}

/** All but the calls that the session gives to another of the project's agents. */
export function callsBy(project: Project, agent: string, calls: Call[]): Call[] {
  const others = new Set(project.agents().flatMap(({ name }) => (name === agent ? [] : name)));
  return calls.filter((call) => call.agent === undefined || !others.has(call.agent));
}

/** The most frequent first. */
export function tally(replayed: Replayed[]): Tally[] {
  const tallies = new Map<string, Tally>();
  for (const { call, secret } of replayed) {
    const shown = secret ? { tool: call.tool, secret } : { tool: call.tool, input: call.input };
    const key = JSON.stringify(shown);
    tallies.set(key, { times: (tallies.get(key)?.times ?? 0) + 1, ...shown });
  }
  return [...tallies.values()].sort((a, b) => b.times - a.times);
}

export function tallyText(tallies: Tally[]): Text[] {
  const rows = tallies.slice(0, MOST_LINES).map(({ times, tool, input = '', secret }) => {
    const short = input.length > WIDEST_INPUT ? `${input.slice(0, WIDEST_INPUT)}…` : input;
    return [`${times}×`, tool, secret ? dim('(not shown: it seems to hold a secret)') : short];
  });
  return [...table(rows), ...(tallies.length > MOST_LINES ? [dim(`and ${tallies.length - MOST_LINES} more`)] : [])];
}
