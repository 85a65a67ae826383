import { RemitError } from '../error.js';
import type { HostRecord } from '../generated/host.js';
import type { HostStore } from '../host/store.js';
import { type Database, openDatabase, type StoreFormat } from './sqlite.js';

const FORMAT: StoreFormat = {
  name: 'host store',
  applicationId: 0x526d7448, // "RmtH"
  migrations: ['CREATE TABLE records (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT'],
  // Enough for a host that is shutting down. One that is running never lets go.
  lockWaitMs: 500,
};

/**
 * A store for `createHost` in the SQLite file at `path`, which is created if need be. It needs better-sqlite3.
 * The file is locked until the store is closed or the process ends, so a second host is refused with `store-in-use`.
 */
export function openHostStore(path: string): Required<HostStore> {
  const database = openAlone(path);
  const select = database.prepare<[], HostRecord>('SELECT key, value FROM records');
  const upsert = database.prepare<HostRecord>(
    'INSERT INTO records VALUES (@key, @value) ON CONFLICT (key) DO UPDATE SET value = excluded.value',
  );
  return {
    load: () => select.all(),
    write: database.transaction((records: readonly HostRecord[]) => {
      for (const record of records) upsert.run(record);
    }),
    close: () => void database.close(),
  };
}

function openAlone(path: string): Database {
  let database: Database | undefined;
  try {
    database = openDatabase(path, FORMAT);
    database.pragma('locking_mode = EXCLUSIVE');
    database.exec('BEGIN EXCLUSIVE; COMMIT');
    return database;
  } catch (error) {
    database?.close();
    const cause = error instanceof RemitError ? error.cause : error;
    if (!(cause instanceof Error && 'code' in cause && cause.code === 'SQLITE_BUSY')) throw error;
    const message = `${path} is in use by another host. Stop that one, or give this one another file.`;
    throw new RemitError('store-in-use', message, { cause });
  }
}
