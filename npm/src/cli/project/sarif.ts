// Findings as SARIF 2.1.0, for code scanning.
import { createHash } from 'node:crypto';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as Sarif from 'sarif';
import type { Fix, Range } from '../../index.js';
import { placeInRepository } from '../../node/git.js';
import type { Checkout } from './checkout.js';
import type { Finding } from './findings.js';
import { markdown } from './markdown.js';
import { printJson } from './terminal.js';

const { version } = createRequire(import.meta.url)('../../../../package.json') as { version: string };
const ROOT = 'SRCROOT';

/** In a message, braces mark a placeholder and `[…](…)` a link. */
function messageOf(text: string): Sarif.Message {
  return { text: text.replace(/[{}]/g, '$&$&').replaceAll('](', '] (') };
}

function regionOf(range?: Range): Sarif.Region {
  if (!range) return { startLine: 1 };
  const { start, end } = range;
  return { startLine: start.line, startColumn: start.column, endLine: end.line, endColumn: end.column };
}

function descriptorOf({ rule: { id, help }, level }: Finding): Sarif.ReportingDescriptor {
  const paragraphs = help().split('\n\n');
  const [summary = ''] = paragraphs[0]?.split(/(?<=\.)\s/) ?? [];
  return {
    id,
    shortDescription: { text: summary },
    help: { text: paragraphs.join('\n\n'), markdown: paragraphs.map(markdown).join('\n\n') },
    defaultConfiguration: { level },
  };
}

/** `command` keeps the results of one command apart from another's, when both are uploaded. */
export async function printSarif(checkout: Checkout, command: string, findings: Finding[]): Promise<void> {
  const { top, prefix } = await placeInRepository(checkout.root).catch(() => ({ top: checkout.root, prefix: '' }));
  const artifact = (file: string) => ({
    uri: (prefix + file).split('/').map(encodeURIComponent).join('/'),
    uriBaseId: ROOT,
  });
  const place = (file: string, range?: Range) => ({ artifactLocation: artifact(file), region: regionOf(range) });
  const fixOf = ({ title, edits }: Fix): Sarif.Fix => ({
    description: messageOf(title),
    artifactChanges: [...new Set(edits.map(({ file }) => file))].map((file) => ({
      artifactLocation: artifact(file),
      replacements: edits
        .filter((edit) => edit.file === file)
        .map(({ start, end, text }) => ({
          deletedRegion: { charOffset: start, charLength: end - start },
          insertedContent: { text },
        })),
    })),
  });

  const rules = new Map<string, { index: number; descriptor: Sarif.ReportingDescriptor }>();
  const repeats = new Map<string, number>();
  const results = findings.map((finding): Sarif.Result => {
    const { rule, level, message, file, range, identity, related = [], fixes = [] } = finding;
    const known = rules.get(rule.id) ?? { index: rules.size, descriptor: descriptorOf(finding) };
    rules.set(rule.id, known);
    const hash = createHash('sha256')
      .update(JSON.stringify([rule.id, prefix + file, identity]))
      .digest('hex')
      .slice(0, 32);
    repeats.set(hash, (repeats.get(hash) ?? 0) + 1);
    return {
      ruleId: rule.id,
      ruleIndex: known.index,
      level,
      message: messageOf(message),
      locations: [{ physicalLocation: place(file, range) }],
      relatedLocations: related.map((other, id) => ({
        id,
        physicalLocation: place(other.file, other.range),
        message: messageOf(other.message),
      })),
      partialFingerprints: { 'remit/v1': `${hash}:${repeats.get(hash)}` },
      fixes: fixes.filter(({ edits }) => edits.length > 0).map(fixOf),
    };
  });
  const run: Sarif.Run = {
    tool: {
      driver: {
        name: 'Remit',
        semanticVersion: version,
        rules: Array.from(rules.values(), ({ descriptor }) => descriptor),
      },
    },
    automationDetails: { id: `remit/${command}/${prefix}` },
    originalUriBaseIds: { [ROOT]: { uri: pathToFileURL(join(top, '/')).href } },
    columnKind: 'utf16CodeUnits',
    results,
  };
  printJson({
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [run],
  } satisfies Sarif.Log);
}
