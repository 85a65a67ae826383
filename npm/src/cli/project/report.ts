// A validation report, in each form that `remit validate` prints.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Diagnostic, Related, Report, Severity } from '../../index.js';
import { annotations } from './annotations.js';
import type { Checkout } from './checkout.js';
import { diagnosticFindings } from './findings.js';
import { frame } from './frame.js';
import { bold, count, dim, paragraphs, prose, styled, type Text } from './terminal.js';

const COLOURS = { error: 'red', warning: 'yellow', risk: 'magenta', hint: 'blue' } as const;

/** First the codes that often cause others, then the severities in the order of `--fail-on`. */
const ORDER = ['invalid-version', 'unknown-key', 'misspelt-key', 'error', 'risk', 'warning', 'hint'];
const MOST_REPEATS = 8;

/** What matters most comes first. Beside anything graver, hints are only named, unless `showsHints`. */
export function reportText(checkout: Checkout, report: Report, showsHints = false): Text[] {
  const rank = ({ code, severity }: Diagnostic) => ORDER.findIndex((name) => name === code || name === severity);
  const graver = report.diagnostics.filter(({ severity }) => severity !== 'hint');
  const shown = showsHints || graver.length === 0 ? report.diagnostics : graver;
  const blocks = alike([...shown].sort((a, b) => rank(a) - rank(b))).map(([first, ...repeats]) => [
    ...diagnosticText(checkout, first),
    ...repeatsText(checkout, repeats),
  ]);
  return paragraphs([
    ...blocks,
    leftOutText(checkout, report),
    [verdictText(checkout, report), ...fixableText(report), ...(shown === graver ? foldedText(report) : [])],
  ]);
}

/** The diagnostics in groups that say the same thing. */
function alike(diagnostics: Diagnostic[]): [Diagnostic, ...Diagnostic[]][] {
  const groups = new Map<string, [Diagnostic, ...Diagnostic[]]>();
  for (const diagnostic of diagnostics) {
    const key = `${diagnostic.severity} ${diagnostic.message}`;
    const group = groups.get(key);
    if (group) group.push(diagnostic);
    else groups.set(key, [diagnostic]);
  }
  return [...groups.values()];
}

function repeatsText(checkout: Checkout, repeats: Diagnostic[]): Text[] {
  const places = repeats.slice(0, MOST_REPEATS).map((repeat) => checkout.place(repeat));
  if (repeats.length > MOST_REPEATS) places.push(`and ${repeats.length - MOST_REPEATS} more`);
  return places.length > 0 ? [[dim('     = also at '), places.join(', ')]] : [];
}

function foldedText({ diagnostics }: Report): Text[] {
  const codes = new Set(diagnostics.flatMap(({ severity, code }) => (severity === 'hint' ? code : [])));
  return codes.size > 0 ? [prose(`\`--hints\` shows the hints: ${[...codes].join(', ')}.`)] : [];
}

export function diagnosticText(checkout: Checkout, diagnostic: Diagnostic): Text[] {
  const { severity, code, message, related, fixes } = diagnostic;
  const coloured = (text: string) => styled(COLOURS[severity], text);
  return [
    [bold(coloured(severity)), dim(`[${code}]`), ': ', prose(message)],
    ...frame(checkout, diagnostic, coloured),
    ...related.flatMap((other) => relatedText(checkout, other)),
    ...fixes.map(({ title, safe }) => [dim('     = '), styled('green', safe ? 'safe fix: ' : 'fix: '), prose(title)]),
  ];
}

/** A remark on a whole file has no line to show. */
function relatedText(checkout: Checkout, other: Related): Text[] {
  if (other.range.end.offset === 0) return [[dim('    --> '), checkout.path(other.file), ': ', prose(other.message)]];
  return frame(checkout, other, (underline) => [dim(underline), ' ', prose(other.message)]);
}

/** Why a file that the person can see is said not to exist. */
function leftOutText(checkout: Checkout, { diagnostics }: Report): Text[] {
  const cause = 'Remit leaves out what git ignores, nested repositories, and what lies outside this one.';
  return [...new Set(diagnostics.flatMap(({ missing }) => missing ?? []))]
    .filter((path) => existsSync(join(checkout.root, path)))
    .map((path) => prose(`The file \`${checkout.path(path)}\` is on disk, but ${cause}`));
}

function verdictText(checkout: Checkout, { valid, diagnostics }: Report): Text {
  const counts = (Object.keys(COLOURS) as Severity[]).flatMap((severity) => {
    const { length } = diagnostics.filter((diagnostic) => diagnostic.severity === severity);
    return length > 0 ? [count(length, severity)] : [];
  });
  const verdict = valid ? styled('green', 'is valid') : styled('red', 'is not valid');
  const found = counts.length > 0 ? `: ${counts.join(', ')}.` : '.';
  return [checkout.path(checkout.project.manifestPath), ' ', bold(verdict), found];
}

function fixableText(report: Report): Text[] {
  // Its fix is the migration, which only `remit migrate` applies.
  const diagnostics = report.diagnostics.filter(({ code }) => code !== 'versioned-format');
  const safe = diagnostics.filter(({ fixes }) => fixes.some((fix) => fix.safe)).length;
  const others = diagnostics.filter(({ fixes }) => fixes.length > 0).length - safe;
  return [
    ...(safe > 0 ? [`\`--fix\` mends ${safe} of them, with no change to any agent's access.`] : []),
    ...(others > 0
      ? [`\`--unsafe-fixes\` mends ${others}${safe > 0 ? ' more' : ' of them'}, and may change access.`]
      : []),
  ].map(prose);
}

/** Kortix's own report, with the advice beside it. An issue has Kortix's fields, then the rest of its diagnostic. */
export function reportJson(checkout: Checkout, { valid, diagnostics }: Report): object {
  const entries = diagnostics.map(({ path, message, severity, ...rest }) => {
    const { line, column } = rest.range.start;
    return { path, message, severity, line, column, ...rest };
  });
  const isIssue = ({ severity }: { severity: Severity }) => severity === 'error' || severity === 'warning';
  return {
    valid,
    path: join(checkout.root, checkout.project.manifestPath),
    issues: entries.filter(isIssue),
    advice: entries.filter((entry) => !isIssue(entry)),
  };
}

export function reportAnnotations(checkout: Checkout, report: Report): Text[] {
  const marks = annotations(checkout, diagnosticFindings(checkout, report.diagnostics));
  return [...marks, ...leftOutText(checkout, report), verdictText(checkout, report)];
}
