import type { GateRowField, GateRowQuery, GateStore } from '../gate/store.js';
import type { GateRow } from '../generated/gate.js';
import { openDatabase, type StoreFormat } from './sqlite.js';

const FORMAT: StoreFormat = {
  name: 'gate store',
  applicationId: 0x524d5447, // "RMTG"
  migrations: [
    `CREATE TABLE actions (
       position INTEGER PRIMARY KEY,
       id TEXT NOT NULL UNIQUE,
       requestId TEXT NOT NULL UNIQUE,
       reference TEXT UNIQUE,
       exposure TEXT,
       personId TEXT NOT NULL,
       action TEXT NOT NULL,
       createdAt INTEGER NOT NULL,
       revision INTEGER NOT NULL,
       state TEXT NOT NULL,
       dueAt INTEGER,
       data TEXT NOT NULL
     ) STRICT;
     CREATE INDEX actions_by_exposure ON actions (exposure) WHERE exposure IS NOT NULL;
     CREATE INDEX actions_by_person ON actions (personId);
     CREATE INDEX actions_by_person_and_state ON actions (personId, state);
     CREATE INDEX actions_by_state ON actions (state);
     CREATE INDEX actions_falling_due ON actions (position, dueAt) WHERE dueAt IS NOT NULL;`,
  ],
  lockWaitMs: 5000,
};

const COLUMNS = 'id, requestId, reference, exposure, personId, action, createdAt, revision, state, dueAt, data';

const CONDITIONS: Record<Exclude<keyof GateRowQuery, 'limit'>, string> = {
  personId: 'personId = @personId',
  action: 'action = @action',
  state: 'state = @state',
  since: 'createdAt >= @since',
  until: 'createdAt < @until',
  dueBy: 'dueAt <= @dueBy',
  before: 'position < (SELECT position FROM actions WHERE id = @before)',
};

export interface SqliteGateStore extends GateStore {
  close(): void;
}

/** Opens or creates a gate's store in a SQLite file, which processes on one machine may share. Needs better-sqlite3. */
export function openGateStore(path: string): SqliteGateStore {
  const database = openDatabase(path, FORMAT);
  const insert = database.prepare<GateRow>(
    `INSERT INTO actions (${COLUMNS}) VALUES (${COLUMNS.replace(/\w+/g, '@$&')}) ON CONFLICT (requestId) DO NOTHING`,
  );
  const replace = database.prepare<GateRow>(
    `UPDATE actions SET revision = @revision, state = @state, dueAt = @dueAt, data = @data
     WHERE id = @id AND revision = @revision - 1`,
  );
  const findBy = (field: GateRowField) =>
    database.prepare<[string], GateRow>(`SELECT ${COLUMNS} FROM actions WHERE ${field} = ? LIMIT 1`);
  const find = {
    id: findBy('id'),
    requestId: findBy('requestId'),
    reference: findBy('reference'),
    exposure: findBy('exposure'),
  };

  return {
    insert: (row) => insert.run(row).changes === 1,
    replace: (row) => replace.run(row).changes === 1,
    find: (field, value) => find[field].get(value),
    list(query) {
      const given = Object.entries(CONDITIONS).filter(([name]) => query[name as keyof GateRowQuery] !== undefined);
      const where = given.map(([, condition]) => condition).join(' AND ') || 'TRUE';
      const sql = `SELECT ${COLUMNS} FROM actions WHERE ${where} ORDER BY position DESC LIMIT @limit`;
      return database.prepare<GateRowQuery, GateRow>(sql).all(query);
    },
    close() {
      database.close();
    },
  };
}
