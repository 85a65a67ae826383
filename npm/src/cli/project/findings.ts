// What `validate`, `check` and `review` find, in the one shape that annotations and SARIF are made from.
import { readFileSync } from 'node:fs';
import type { Diagnostic, Fix, Holder, Range, Related, Review, ReviewChange, RuleResult } from '../../index.js';
import type { Checkout } from './checkout.js';

export interface Finding {
  /** Its kind, and what a reader should know of that kind. */
  rule: { id: string; help: () => string };
  title: string;
  level: 'error' | 'warning' | 'note';
  message: string;
  file: string;
  range?: Range;
  /** Tells it from others of its kind in its file, wherever it moves. */
  identity: string;
  related?: Related[];
  fixes?: Fix[];
}

const LEVELS = { error: 'error', warning: 'warning', risk: 'warning', hint: 'note' } as const;

let manual: Record<string, string> | undefined;

/** The build takes these from the comment above each code. */
function helpOn(code: string): string {
  manual ??= JSON.parse(readFileSync(new URL('../diagnostics.json', import.meta.url), 'utf8')) as Record<
    string,
    string
  >;
  return manual[code] ?? code;
}

function textAt({ project }: Checkout, file?: string, range?: Range): string {
  return (file && range && project.get(file)?.slice(range.start.offset, range.end.offset).replaceAll('\r', '')) || '';
}

export function diagnosticFindings(checkout: Checkout, diagnostics: Diagnostic[]): Finding[] {
  return diagnostics.map(({ code, severity, message, path, file, range, related, fixes }) => ({
    rule: { id: code, help: () => helpOn(code) },
    title: `${code} (${severity})`,
    level: LEVELS[severity],
    identity: `${path.replace(/\[\d+\]/g, '')} ${textAt(checkout, file, range)}`,
    ...{ message, file, range, related, fixes },
  }));
}

export function ruleFindings(checkout: Checkout, rules: RuleResult[], level: Finding['level'] = 'error'): Finding[] {
  return rules.flatMap(({ name, status, why, violations, notes, file, range }) => {
    if (status === 'holds') return [];
    const help = () =>
      [why, `\`${name}\` is a team rule of \`remit.yaml\`.`, helpOn('broken-team-rule')].filter(Boolean).join('\n\n');
    const shared = { rule: { id: `team-rule/${name}`, help }, title: `Team rule ${name}`, level };
    const own = { file: file ?? checkout.project.manifestPath, range };
    if (violations.length === 0) {
      return {
        ...shared,
        ...own,
        identity: '',
        message: `The team rule \`${name}\` cannot be proved. ${notes.join(' ')}`,
      };
    }
    return violations.map((holder: Holder) => ({
      ...shared,
      ...(holder.file ? { file: holder.file, range: holder.range } : own),
      message: [
        `The team rule \`${name}\` ${holder.action === 'unknown' ? 'cannot be proved' : 'is broken'}:`,
        holder.message,
        why,
      ]
        .filter(Boolean)
        .join(' '),
      identity: holder.agent,
      related: file && range ? [{ file, range, message: 'The rule is written here.' }] : [],
      fixes: holder.fix ? [holder.fix] : [],
    }));
  });
}

const CHANGE_HELP = {
  wider: 'This change lets an agent do something that it could not.',
  unknown: 'Remit cannot prove that no agent gains anything by this change, so it counts as wider.',
};

/** The changes that count as wider, after the rules that fail. What is accepted is only a note. */
export function reviewFindings(checkout: Checkout, { rules, changes, accepted }: Review): Finding[] {
  const finding = ({ agent, kind, direction, message, file, range, files, example }: ReviewChange): Finding[] => {
    if (direction !== 'wider' && direction !== 'unknown') return [];
    const help = () =>
      `${CHANGE_HELP[direction]} If that is intended, run \`remit review --accept\` and commit the file.`;
    const sample = example
      ? ` Such as \`${`${example.tool} ${example.input}`.trim()}\`: ${example.before} -> ${example.after}.`
      : '';
    return [
      {
        rule: { id: `${direction}/${kind}`, help },
        title: `${direction === 'wider' ? 'Wider' : 'May be wider'}${accepted ? ', and accepted' : ''}`,
        level: accepted ? 'note' : 'warning',
        message: `${agent === undefined ? '' : `\`${agent}\`: `}${message}${sample}`,
        file: file ?? checkout.project.manifestPath,
        range,
        identity: `${agent} ${files ?? textAt(checkout, file, range)}`,
      },
    ];
  };
  return [...ruleFindings(checkout, rules, accepted ? 'note' : 'error'), ...changes.flatMap(finding)];
}
