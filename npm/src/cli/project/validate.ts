import { type Command, Option } from 'commander';
import { permissions, RemitError, type Severity } from '../../index.js';
import { Checkout, MissingManifest } from './checkout.js';
import { DIR_HELP, FILE_HELP } from './flags.js';
import { reportAnnotations, reportJson, reportText } from './report.js';
import { repositorySize } from './repository-size.js';
import { dim, print, printJson, table } from './terminal.js';

const FAILING = {
  error: ['error'],
  risk: ['error', 'risk'],
  warning: ['error', 'risk', 'warning'],
} satisfies Record<string, Severity[]>;

interface Flags {
  file?: string;
  format: 'text' | 'json' | 'github';
  failOn: keyof typeof FAILING;
  strict?: boolean;
  scopes?: boolean;
  dockerfileLint: boolean;
}

export function addValidate(program: Command): void {
  program
    .command('validate')
    .description("check a project: Kortix's verdict, and what Kortix misses")
    .argument('[dir]', DIR_HELP)
    .option('--file <path>', FILE_HELP)
    .addOption(new Option('--format <format>', 'how to print').choices(['text', 'json', 'github']).default('text'))
    .addOption(new Option('--json', "print Kortix's JSON report, as --format json does").implies({ format: 'json' }))
    .addOption(new Option('--fail-on <level>', 'what exits 1').choices(Object.keys(FAILING)).default('error'))
    .option('--strict', "refuse what Kortix's documentation allows and its checker does not")
    .option('--no-dockerfile-lint', 'leave Dockerfiles unchecked')
    .option('--scopes', 'print the names that kortix_permissions can hold, and check nothing')
    .action((dir: string | undefined, flags: Flags) => (flags.scopes ? printScopes(dir, flags) : validate(dir, flags)));
}

async function validate(dir: string | undefined, flags: Flags): Promise<void> {
  const checkout = await Checkout.open({ dir, manifest: flags.file }).catch((error) => {
    if (flags.format === 'json' && error instanceof RemitError) printJson(failureJson(error));
    throw error;
  });
  const options = { strict: flags.strict, skipDockerfiles: !flags.dockerfileLint };
  const report = checkout.project.validate({ ...options, repository: await repositorySize(checkout.root) });
  if (flags.format === 'json') printJson(reportJson(checkout, report));
  else print((flags.format === 'github' ? reportAnnotations : reportText)(checkout, report));
  const failing: Severity[] = FAILING[flags.failOn];
  if (report.diagnostics.some(({ severity }) => failing.includes(severity))) process.exitCode = 1;
}

function failureJson(error: RemitError): object {
  if (error instanceof MissingManifest) return { valid: false, error: 'file_not_found', path: error.path };
  return { valid: false, error: 'read_failed', detail: error.message };
}

/** The names depend on the manifest's format, if there is a manifest. */
async function printScopes(dir: string | undefined, { file, format }: Flags): Promise<void> {
  const checkout = await Checkout.open({ dir, manifest: file }).catch(() => undefined);
  const catalog = permissions(checkout?.project.format);
  if (format === 'json') return printJson(catalog);
  print(
    table(catalog.map(({ name, meaning, humanOnly }) => [name, dim([meaning, humanOnly ? ' For people only.' : ''])])),
  );
}
