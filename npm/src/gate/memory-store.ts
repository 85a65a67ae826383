import type { GateRow } from '../generated/gate.js';
import type { GateRowField, GateRowQuery, GateStore } from './store.js';

const FIELDS: GateRowField[] = ['id', 'requestId', 'reference', 'exposure'];

/** The default store. It lasts as long as the process, so a restart forgets every held action and every key. */
export function createMemoryGateStore(): GateStore {
  const rows: GateRow[] = [];
  const positions = new Map<string, number>();
  const positionOf = (field: GateRowField, value: string) => positions.get(`${field}:${value}`) ?? -1;

  return {
    insert(row) {
      if (positionOf('requestId', row.requestId) >= 0) return false;
      for (const field of FIELDS) if (row[field] !== null) positions.set(`${field}:${row[field]}`, rows.length);
      rows.push(Object.freeze({ ...row }));
      return true;
    },
    replace(row) {
      const position = positionOf('id', row.id);
      if (rows[position]?.revision !== row.revision - 1) return false;
      rows[position] = Object.freeze({ ...row });
      return true;
    },
    find: (field, value) => rows[positionOf(field, value)],
    list(query) {
      const found: GateRow[] = [];
      const end = query.before === undefined ? rows.length : positionOf('id', query.before);
      for (let position = end - 1; position >= 0 && found.length < query.limit; position -= 1) {
        const row = rows[position];
        if (row && matches(row, query)) found.push(row);
      }
      return found;
    },
  };
}

function matches(row: GateRow, { personId, action, state, since, until, dueBy }: GateRowQuery): boolean {
  return (
    (personId === undefined || row.personId === personId) &&
    (action === undefined || row.action === action) &&
    (state === undefined || row.state === state) &&
    (since === undefined || row.createdAt >= since) &&
    (until === undefined || row.createdAt < until) &&
    (dueBy === undefined || (row.dueAt !== null && row.dueAt <= dueBy))
  );
}
