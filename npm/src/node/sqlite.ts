import { chmodSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type Sqlite from 'better-sqlite3';
import { RemitError } from '../error.js';

export type Database = Sqlite.Database;

const OWNER_ONLY = 0o600;

/** What one kind of store keeps in its file. */
export interface StoreFormat {
  /** For messages, such as `gate store`. */
  name: string;
  /** SQLite's `application_id`: a positive 32-bit number that tells this kind of file from every other. */
  applicationId: number;
  /** SQL, where entry `n` takes a file from format `n` to `n + 1`. The first creates the tables. Only ever append. */
  migrations: readonly string[];
  /** How long to wait for another process that has the file locked. */
  lockWaitMs: number;
}

/**
 * Opens or creates the file at `path` and brings it to the newest format. A commit is on disk before it returns, and
 * several processes may share the file. A file of another kind, or of a newer format, is refused and left as it was.
 * Only its owner can read the file and its journals.
 */
export function openDatabase(path: string, format: StoreFormat): Database {
  // The driver reads a blank path as a temporary database, which would silently lose everything.
  if (typeof path !== 'string' || path.trim() === '') {
    throw new RemitError('invalid-argument', `The ${format.name} needs the path of a file.`);
  }
  const Driver = loadDriver();
  let database: Database | undefined;
  try {
    createPrivately(path.trim());
    database = new Driver(path, { timeout: format.lockWaitMs });
    database.pragma('synchronous = FULL');
    database.transaction(migrate).immediate(database, format);
    if (!database.memory) keepPrivate(path.trim());
    preferWriteAheadLog(database);
    return database;
  } catch (cause) {
    database?.close();
    if (cause instanceof RemitError) throw cause;
    if (hasCode(cause, 'SQLITE_NOTADB')) throw foreignFile(path, format);
    const reason = cause instanceof Error ? cause.message : String(cause);
    throw new RemitError('store-unavailable', `Cannot open the ${format.name} at ${path}: ${reason}`, { cause });
  }
}

function loadDriver(): typeof Sqlite {
  try {
    return createRequire(import.meta.url)('better-sqlite3');
  } catch (cause) {
    if (!hasCode(cause, 'MODULE_NOT_FOUND')) throw cause;
    const message = 'A SQLite store needs the package better-sqlite3. Install it with: npm install better-sqlite3@12';
    throw new RemitError('missing-dependency', message, { cause });
  }
}

/** SQLite would let every user open a new file, and whoever has it open keeps it after its mode has changed. */
function createPrivately(path: string): void {
  try {
    if (path !== ':memory:') writeFileSync(path, '', { flag: 'wx', mode: OWNER_ONLY });
  } catch (error) {
    if (!hasCode(error, 'EEXIST')) throw error;
  }
}

/** Journals lie beside a link's target. Those that SQLite makes later take the mode of the file. */
function keepPrivate(path: string): void {
  for (const file of ['', '-wal', '-shm', '-journal'].map((suffix) => realpathSync(path) + suffix)) {
    try {
      if (statSync(file).mode & 0o077) chmodSync(file, OWNER_ONLY);
    } catch (cause) {
      if (hasCode(cause, 'ENOENT')) continue;
      const message = `Other users can open ${file}, and Remit could not change that. As its owner, run chmod 600 on it.`;
      throw new RemitError('store-unavailable', message, { cause });
    }
  }
}

function migrate(database: Database, format: StoreFormat): void {
  const applicationId = database.pragma('application_id', { simple: true });
  const version = database.pragma('user_version', { simple: true }) as number;
  const isBlank = applicationId === 0 && version === 0 && !database.prepare('SELECT 1 FROM sqlite_schema').get();
  if (!isBlank && applicationId !== format.applicationId) throw foreignFile(database.name, format);

  const newest = format.migrations.length;
  if (version > newest) {
    const message = `${database.name} is in format ${version}, and this release reads up to format ${newest}.`;
    throw new RemitError('store-too-new', `${message} Upgrade agent-remit to open it.`);
  }
  if (version === newest) return;
  for (const sql of format.migrations.slice(version)) database.exec(sql);
  database.pragma(`application_id = ${format.applicationId}`);
  database.pragma(`user_version = ${newest}`);
}

function preferWriteAheadLog(database: Database): void {
  try {
    database.pragma('journal_mode = WAL');
  } catch (error) {
    // SQLite does not wait when two processes switch at once. The mode is kept in the file, and either mode is safe.
    if (!hasCode(error, 'SQLITE_BUSY')) throw error;
  }
}

function foreignFile(path: string, format: StoreFormat): RemitError {
  return new RemitError('store-foreign', `${path} is not a Remit ${format.name}. Give the path of a new file.`);
}

function hasCode(error: unknown, code: string): boolean {
  return error instanceof Error && 'code' in error && error.code === code;
}
