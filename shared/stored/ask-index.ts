import { hash } from 'node:crypto';
import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import type * as Sqlite from 'node-sqlite3-wasm';
import { readReport } from '../format/read-rows.ts';
import type { StoredReport } from '../format/report-format.ts';
import { CensusError } from '../model/census-error.ts';
import type { Folder } from '../model/ports.ts';
import { VERSION } from '../model/version.ts';
import { CachedIndex } from './index-cache.ts';
import { IndexBuilder, type IndexOptions, SCHEMA } from './index-tables.ts';
import { cdxjKeys, requireArchive } from './pages.ts';

const SLICE_BYTES = 1 << 20;
const DAMAGED = /^(database disk image is malformed|file is not a database|malformed database schema)/;

export const isSqliteError = (error: unknown): error is Error => (error as Error)?.name === 'SQLite3Error';
export const isDamage = (error: unknown): boolean => isSqliteError(error) && DAMAGED.test(error.message);

/** A report's index, open for reading. */
export interface Index {
  report: StoredReport;
  rows<Row>(sql: string, ...values: Sqlite.JSValue[]): Generator<Row>;
}

/** Changes with all that an index is made from. The CDXJ files stand for the archive: they have each record's digest. */
async function keyOf(folder: Folder): Promise<string> {
  const { store, prefix } = folder;
  const rowFiles = ['report.json', 'urls.jsonl', 'problems.jsonl', 'advice.jsonl'].map((name) => prefix + name);
  const sums: number[] = [];
  for (const key of [...rowFiles, ...(await cdxjKeys(folder))]) {
    for (let start = 0, isLast = false; !isLast; start += SLICE_BYTES) {
      const slice = await store.read(key, { start, end: start + SLICE_BYTES });
      sums.push(slice ? crc32(slice) : -1);
      isLast = slice?.length !== SLICE_BYTES;
    }
  }
  // Another build of this version may read pages otherwise.
  const build = [VERSION, statSync(new URL(import.meta.url)).mtimeMs, SCHEMA];
  return hash('sha256', [build, await store.read(`${prefix}report.json`), sums].join());
}

async function open(folder: Folder, report: StoredReport, options: IndexOptions) {
  // Its WebAssembly is compiled as it loads, from a file beside it, so it is neither imported nor bundled.
  const { Database }: typeof Sqlite = createRequire(import.meta.url)('node-sqlite3-wasm');
  const { cache } = (await import('env-paths')).default('sitecensus', { suffix: '' });
  const key = await keyOf(folder);
  const cached = new CachedIndex(join(cache, 'indexes'), key);
  const db = new Database(cached.path, { readOnly: true });
  try {
    if (cached.isBuilt) return { db, cached };
    const isWhole = await new IndexBuilder(new Database(cached.path), folder, report).build(options);
    if (key !== (await keyOf(folder))) throw new CensusError('The report changed while it was indexed. Ask again.');
    if (isWhole) cached.publish();
    return { db, cached };
  } catch (error) {
    db.close();
    throw isSqliteError(error)
      ? new CensusError(`The index could not be written in ${cache}: ${error.message}.`)
      : error;
  } finally {
    cached.release();
  }
}

/** Gives what `ask` finds in a report's index, which is built first if there is no sound one. */
export async function* askIndex<Answer>(
  folder: Folder,
  options: IndexOptions,
  ask: (index: Index) => Iterable<Answer>,
): AsyncGenerator<Answer, undefined> {
  const report = await readReport(folder, 'The folder');
  for (let mayRetry = true; ; mayRetry = false) {
    const { db, cached } = await open(folder, report, options);
    function* rows<Row>(sql: string, ...values: Sqlite.JSValue[]): Generator<Row> {
      const statement = db.prepare(sql);
      try {
        yield* statement.iterate(values) as Iterable<Row>;
      } finally {
        statement.finalize();
      }
    }
    try {
      db.exec('PRAGMA locking_mode = EXCLUSIVE; PRAGMA cache_size = -64000');
      for (const answer of ask({ report, rows })) {
        mayRetry = false;
        yield answer;
      }
      return;
    } catch (error) {
      if (!isDamage(error)) throw error;
      cached.discard();
      if (!mayRetry) throw new CensusError("The report's index was damaged. Ask again, and it is built anew.");
    } finally {
      db.close();
    }
  }
}

/** The same for a question with one answer, which only the archive can give. */
export async function askArchive<Answer>(
  folder: Folder,
  options: IndexOptions,
  ask: (index: Index) => Answer,
): Promise<Answer> {
  await requireArchive(folder);
  let only: Answer | undefined;
  for await (only of askIndex(folder, options, (index) => [ask(index)]));
  return only as Answer;
}
