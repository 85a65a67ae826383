import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import {
  applyEdits,
  type CheckOptions,
  type FixOptions,
  permissions,
  RemitError,
  type Report,
  type Severity,
  validate,
} from '../../index.js';
import { Checkout, MissingManifest } from './checkout.js';
import { diffText } from './diff.js';
import { fail } from './failure.js';
import { diagnosticFindings } from './findings.js';
import { DIR_HELP, FILE_HELP, formatOption, type ProjectFlags } from './flags.js';
import { reportAnnotations, reportJson, reportText } from './report.js';
import { repositorySize } from './repository-size.js';
import { printSarif } from './sarif.js';
import { editing, save } from './save.js';
import { dim, paragraphs, print, printJson, type Text, table } from './terminal.js';

const FAILING = {
  error: ['error'],
  risk: ['error', 'risk'],
  warning: ['error', 'risk', 'warning'],
} satisfies Record<string, Severity[]>;

interface Flags extends ProjectFlags {
  file?: string;
  format: 'text' | 'json' | 'github' | 'sarif';
  failOn: keyof typeof FAILING;
  hints?: boolean;
  strict?: boolean;
  scopes?: boolean;
  fix?: boolean;
  unsafeFixes?: boolean;
  dockerfileLint: boolean;
}

export function addValidate(program: Command): void {
  program
    .command('validate')
    .description("check a project: Kortix's verdict, and what Kortix misses")
    .argument('[dir]', DIR_HELP)
    .option('-C, --dir <dir>', 'the same, as the other commands take it')
    .option('--file <path>', FILE_HELP)
    .addOption(new Option('--manifest <path>', 'the same as --file').conflicts('file'))
    .addOption(formatOption('github', 'sarif'))
    .addOption(new Option('--json', "print Kortix's JSON report, as --format json does").implies({ format: 'json' }))
    .addOption(new Option('--fail-on <level>', 'what exits 1').choices(Object.keys(FAILING)).default('error'))
    .option('--fix', "apply the fixes that change no agent's access")
    .addOption(new Option('--unsafe-fixes', 'apply the other fixes too').implies({ fix: true }))
    .option('--hints', 'show hints in full, even beside graver findings')
    .option('--strict', "refuse what Kortix's documentation allows and its checker does not")
    .option('--no-dockerfile-lint', 'leave Dockerfiles unchecked')
    .option('--scopes', 'print the names that kortix_permissions can hold, and check nothing')
    .action((folder: string | undefined, flags: Flags) => {
      const place = { dir: resolve(flags.dir ?? '.', folder ?? '.'), manifest: flags.file ?? flags.manifest };
      return flags.scopes ? printScopes(place, flags) : check(place, flags);
    });
}

async function check(place: ProjectFlags, flags: Flags): Promise<void> {
  const open = () =>
    Checkout.open(place).catch((error) => {
      if (flags.format === 'json' && error instanceof RemitError) printJson(failureJson(error));
      throw error;
    });
  const options = { strict: flags.strict, skipDockerfiles: !flags.dockerfileLint };
  const fixed = flags.fix ? await fixOnDisk(open, { ...options, unsafe: flags.unsafeFixes }) : undefined;
  const checkout = await open();
  const report = await reportOn(checkout, options);
  if (flags.format === 'json')
    printJson({ ...reportJson(checkout, report), fixed: fixed && { count: fixed.count, files: fixed.files } });
  else if (flags.format === 'sarif')
    await printSarif(checkout, 'validate', diagnosticFindings(checkout, report.diagnostics));
  else {
    const text =
      flags.format === 'github' ? reportAnnotations(checkout, report) : reportText(checkout, report, flags.hints);
    print(paragraphs([...(fixed ? [...fixed.diffs, [fixedText(checkout, fixed)]] : []), text]));
  }
  const failing: Severity[] = FAILING[flags.failOn];
  const reasons = diagnosticFindings(
    checkout,
    report.diagnostics.filter(({ severity }) => failing.includes(severity)),
  );
  if (reasons.length > 0) fail(checkout, reasons, 'The project fails validation.', flags.format === 'sarif');
}

async function reportOn({ root, project, loneText }: Checkout, options: CheckOptions): Promise<Report> {
  if (loneText !== undefined) return validate(loneText, { path: project.manifestPath, strict: options.strict });
  return project.validate({ ...options, repository: await repositorySize(root) });
}

interface Applied {
  count: number;
  files: string[];
  /** What changed, where that may have changed access. */
  diffs: Text[][];
}

/** A fix can bring files into the project that were not loaded, such as those of a manifest that did not parse. */
const MOST_ROUNDS = 10;

async function fixOnDisk(open: () => Promise<Checkout>, options: FixOptions): Promise<Applied> {
  const applied: Applied = { count: 0, files: [], diffs: [] };
  for (let round = 0; round < MOST_ROUNDS; round += 1) {
    const { count, edits } = await editing(open, async (checkout) => {
      if (checkout.loneText !== undefined) {
        throw new RemitError('usage', "A fix may touch the manifest too, so name the project's folder, not one file.");
      }
      const fixed = checkout.project.fixAll(options);
      if (options.unsafe) applied.diffs.push(diffText(checkout, fixed.edits));
      if (fixed.edits.length > 0) await save(checkout, applyEdits(checkout.project.files(), fixed.edits));
      return fixed;
    });
    if (edits.length === 0) break;
    applied.count += count;
    applied.files = [...new Set([...applied.files, ...edits.map(({ file }) => file)])];
  }
  return applied;
}

function fixedText(checkout: Checkout, { count, files }: Applied): Text {
  if (count === 0) return 'No fix was applied.';
  return `Applied ${count} ${count === 1 ? 'fix' : 'fixes'} to ${files.map((file) => checkout.path(file)).join(', ')}.`;
}

function failureJson(error: RemitError): object {
  if (error instanceof MissingManifest) return { valid: false, error: 'file_not_found', path: error.path };
  return { valid: false, error: 'read_failed', detail: error.message };
}

/** The names depend on the manifest's format, if there is a manifest. */
async function printScopes(place: ProjectFlags, { format }: Flags): Promise<void> {
  const checkout = await Checkout.open(place).catch(() => undefined);
  const catalog = permissions(checkout?.project.format);
  if (format === 'json') return printJson(catalog);
  print(
    table(catalog.map(({ name, meaning, humanOnly }) => [name, dim([meaning, humanOnly ? ' For people only.' : ''])])),
  );
}
