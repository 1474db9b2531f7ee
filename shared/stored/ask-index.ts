import { createRequire } from 'node:module';
import type * as Sqlite from 'node-sqlite3-wasm';
import { readReport } from '../format/read-rows.ts';
import type { StoredReport } from '../format/report-format.ts';
import type { Folder } from '../model/ports.ts';
import { askIndexFile, type IndexFile, type IndexOptions, isSqliteError } from './index-file.ts';
import { SCHEMA } from './index-schema.ts';

const DAMAGED = /^(database disk image is malformed|file is not a database|malformed database schema)/;

export const isDamage = (error: unknown): boolean => isSqliteError(error) && DAMAGED.test(error.message);

/** A report's index, open for reading. */
export interface Index {
  report: StoredReport;
  rows<Row>(sql: string, ...values: Sqlite.JSValue[]): Generator<Row>;
}

export function openDatabase(path: string, options?: { readOnly: boolean }): Sqlite.Database {
  // Its WebAssembly is compiled as it loads, from a file beside it, so it is neither imported nor bundled.
  const { Database }: typeof Sqlite = createRequire(import.meta.url)('node-sqlite3-wasm');
  return new Database(path, options);
}

/** The index that holds a report's tables. Without links it takes only the rows, and reads no page. */
export function tableIndex(
  folder: Folder,
  report: StoredReport,
  options: IndexOptions,
  withLinks = true,
): IndexFile<Sqlite.Database> {
  return {
    ending: withLinks ? '.sqlite' : '.rows.sqlite',
    layout: SCHEMA,
    async build(path) {
      const { IndexBuilder } = await import('./index-tables.ts');
      return new IndexBuilder(openDatabase(path), folder, report).build(options, withLinks);
    },
    open: (path) => openDatabase(path, { readOnly: true }),
    close: (db) => db.close(),
    isDamage,
  };
}

function indexOf(db: Sqlite.Database, report: StoredReport): Index {
  db.exec('PRAGMA locking_mode = EXCLUSIVE; PRAGMA cache_size = -64000');
  return {
    report,
    *rows<Row>(sql: string, ...values: Sqlite.JSValue[]): Generator<Row> {
      const statement = db.prepare(sql);
      try {
        yield* statement.iterate(values) as Iterable<Row>;
      } finally {
        statement.finalize();
      }
    },
  };
}

/** Gives what `ask` finds in a report's tables. */
export async function* askIndex<Answer>(
  folder: Folder,
  options: IndexOptions,
  ask: (index: Index) => Iterable<Answer>,
  withLinks = true,
): AsyncGenerator<Answer, undefined> {
  const report = await readReport(folder, 'The folder');
  yield* askIndexFile(folder, tableIndex(folder, report, options, withLinks), (db) => ask(indexOf(db, report)));
}
