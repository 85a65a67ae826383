// `remit migrate`: the diff, the proof, and with `--write` the save.
import type { Command } from 'commander';
import { type Migration, RemitError } from '../../index.js';
import { Checkout } from './checkout.js';
import { changedFiles, filesDiffText } from './diff.js';
import { type ProjectFlags, projectCommand } from './flags.js';
import { changesText } from './review-text.js';
import { editing, save } from './save.js';
import { bold, count, paragraphs, print, printJson, prose, section, type Text } from './terminal.js';

interface Flags extends ProjectFlags {
  write?: boolean;
  allowDirty?: boolean;
}

export function addMigrate(program: Command): void {
  projectCommand(program, 'migrate', "take the project to the current format, and prove what happens to agents' access")
    .option('--write', 'save the result: every file, or none')
    .option('--allow-dirty', 'save even if git could not bring back a file that changes')
    .action(migrate);
}

async function migrate(flags: Flags): Promise<void> {
  const open = () => Checkout.openForReview(flags);
  const run = async (checkout: Checkout) => {
    checkout.requireManifest();
    const migration = checkout.project.migrate();
    const changed = changedFiles(checkout.project.files(), migration.files);
    const written = Boolean(flags.write) && changed.length > 0;
    if (written) await save(checkout, migration.files, { requireCommitted: !flags.allowDirty }).catch(offerFlag);
    const { files, ...proof } = migration;
    if (!flags.json) return print(migrationText(checkout, migration, changed, written));
    printJson({ ...proof, written, changed: Object.fromEntries(changed.map((file) => [file, files[file] ?? null])) });
  };
  await (flags.write ? editing(open, run) : run(await open()));
}

function offerFlag(error: unknown): never {
  if (!(error instanceof RemitError && error.code === 'uncommitted-changes')) throw error;
  throw new RemitError(error.code, `${error.message}\nTo save all the same, add \`--allow-dirty\`.`);
}

function migrationText(checkout: Checkout, migration: Migration, changed: string[], written: boolean): Text[] {
  if (changed.length === 0) return ['The project is in the current format already.'];
  const { files, differences, unmigrated, notes } = migration;
  const amount = count(changed.length, 'file');
  return paragraphs([
    filesDiffText(checkout, files),
    section("What today's Kortix changes by itself, if you do not migrate", changesText(checkout, unmigrated)),
    section('What the migration cannot keep', changesText(checkout, differences)),
    section(
      'Notes',
      notes.map((note) => prose(note)),
    ),
    [
      bold(verdict(migration)),
      prose(written ? `Saved ${amount}.` : `Nothing is saved yet. \`--write\` changes ${amount}.`),
    ],
  ]);
}

function verdict({ equal, differences }: Migration): string {
  if (!equal) {
    const isNarrower = differences.every(({ direction }) => direction === 'narrower');
    return isNarrower ? 'Proved: no agent gains anything. Some lose what is listed.' : 'Access differs as listed.';
  }
  const rest = differences.length > 0 ? ' Sessions that ran on OpenCode differ as listed.' : '';
  return `Proved: on pi, every agent has just the access that it had.${rest}`;
}
