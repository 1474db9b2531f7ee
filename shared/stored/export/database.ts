import { writeFileSync } from 'node:fs';
import type { Database } from 'node-sqlite3-wasm';
import { openDatabase, tableIndex } from '../ask-index.ts';
import { askIndexFile, onlyAnswer } from '../index-file.ts';
import { TABLES } from '../index-schema.ts';
import { notesOnLinks } from '../query.ts';
import type { ExportJob } from './formats.ts';

/** The tables of `query` as plain tables, copied from the index by SQLite itself. */
export async function writeDatabase({ folder, report, options, name, draft, note }: ExportJob): Promise<void> {
  function open(index: string): Database {
    // A damaged index is built again, and then the copy starts afresh.
    writeFileSync(draft(name), '');
    const db = openDatabase(draft(name));
    try {
      db.run('ATTACH ? AS report', index);
      return db;
    } catch (error) {
      db.close();
      throw error;
    }
  }
  function copy(db: Database): string[] {
    db.exec('PRAGMA main.journal_mode = OFF; PRAGMA report.cache_size = -64000; BEGIN');
    for (const table of TABLES) db.exec(`CREATE TABLE main.${table} AS SELECT * FROM report.${table}`);
    db.exec('CREATE INDEX main.urls_by_url ON urls (url); COMMIT');
    return notesOnLinks((sql) => db.all(sql));
  }
  const index = { ...tableIndex(folder, report, options), open };
  for (const text of await onlyAnswer(askIndexFile(folder, index, (db) => [copy(db)]))) note(text);
}
