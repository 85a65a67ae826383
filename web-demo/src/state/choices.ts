import type { AgentOptions } from 'agent-remit';

const MODES = ['allow', 'ask', 'never'] as const;

/** The values of each choice that is not free text. */
export const OPTIONS = {
  view: ['edit', 'access', 'rules', 'review', 'migrate', 'messages', 'actions'],
  ceiling: ['default', 'manager', 'member', 'unknown'],
  harness: ['pi', 'opencode'],
  reviewHarness: ['every', 'pi', 'opencode'],
  callKind: ['tool', 'connector'],
  whoKind: ['bash', 'read', 'edit', 'connector', 'secret', 'permission'],
  risk: ['read', 'write', 'destructive'],
  nobody_else: MODES,
  others_affected: MODES,
  irreversible: MODES,
  money: MODES,
} as const;

type Listed = { -readonly [Name in keyof typeof OPTIONS]: (typeof OPTIONS)[Name][number] };
type Typed = Record<
  'file' | 'agent' | 'tool' | 'input' | 'connector' | 'connectorTool' | 'args' | 'merger' | 'whoText',
  string
>;

/** What a visitor has picked or typed outside the files. It is saved and shared with them. */
export type Choices = Listed & Typed;

export const CEILINGS: Record<Choices['ceiling'], string> = {
  default: 'No role bound',
  manager: 'Manager role',
  member: 'Member role',
  unknown: 'Not known',
};

export const DEFAULT_CHOICES: Choices = {
  view: 'edit',
  file: '',
  agent: '',
  ceiling: 'default',
  harness: 'pi',
  reviewHarness: 'every',
  callKind: 'tool',
  tool: 'bash',
  input: 'git status && git push',
  connector: '',
  connectorTool: 'items.list',
  risk: 'write',
  args: '{}',
  merger: '',
  whoKind: 'bash',
  whoText: 'git *',
  nobody_else: 'allow',
  others_affected: 'ask',
  irreversible: 'ask',
  money: 'never',
};

/** Choices from a link or from storage. One that is missing or unknown has its default. */
export function readChoices(given: Record<string, unknown>): Choices {
  const options: Partial<Record<string, readonly string[]>> = OPTIONS;
  const entries = Object.entries(DEFAULT_CHOICES).map(([name, fallback]) => {
    const value = given[name];
    return [name, typeof value === 'string' && (options[name]?.includes(value) ?? true) ? value : fallback];
  });
  return Object.fromEntries(entries);
}

export function agentOptions({ ceiling, harness }: Choices): AgentOptions {
  return { harness, ceiling: ceiling === 'default' ? undefined : ceiling };
}
