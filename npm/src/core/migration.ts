// Taking a project to the current format.
import type { MigrationReport } from '../generated/core.js';
import { editContents } from './apply-edits.js';
import { filesOf } from './content-ids.js';
import { Handle } from './handle.js';
import type { Edit, Files, Fix, Report } from './types.js';

export interface Migration extends Omit<MigrationReport, 'edits' | 'deleted'> {
  /** The whole project in the current format. Deleted files are left out. */
  files: Files;
}

export function migrate(handle: Handle): Migration {
  const { edits, deleted, ...proof } = handle.call((glue, id) => glue.migrate(id));
  const contents = editContents(new Map(handle.contents), edits);
  for (const path of deleted) contents.delete(path);
  return { files: filesOf(contents), ...proof };
}

const migrations = new WeakSet<Fix>();

/** Whether reading a fix's `edits` runs the migration, which an editor should put off until the fix is chosen. */
export function isMigration(fix: Fix): boolean {
  return migrations.has(fix);
}

/** Gives an older project's finding its fix. The edits are worked out when first read, from the files as they are now. */
export function offerMigration(handle: Handle, report: Report): Report {
  const finding = report.diagnostics.find(({ code }) => code === 'versioned-format');
  if (!finding || !report.valid || !handle.call((glue, id) => glue.mayMigrate(id))) return report;
  const [contents, manifest] = [handle.snapshot(), finding.file];
  let edits: Edit[] | undefined;
  const fix: Fix = {
    title: 'Migrate to the current format',
    safe: false,
    get edits() {
      if (edits) return edits;
      const copy = new Handle(handle.core, contents(), manifest);
      edits = copy.call((glue, id) => glue.migrationEdits(id));
      copy.dispose();
      return edits;
    },
  };
  migrations.add(fix);
  finding.fixes.push(fix);
  return report;
}
