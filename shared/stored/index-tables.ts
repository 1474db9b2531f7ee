import { setImmediate as letOthersRun } from 'node:timers/promises';
import type { Database, JSValue, Statement } from 'node-sqlite3-wasm';
import type { ZodObject } from 'zod';
import { allRows, allUrlRows, readAdviceRows, readProblemRows } from '../format/read-rows.ts';
import { adviceRowSchema, problemRowSchema, type StoredReport, urlRowSchema } from '../format/report-format.ts';
import type { Document } from '../model/document.ts';
import { keptUrl } from '../model/link-list.ts';
import type { Folder } from '../model/ports.ts';
import { FingerprintSet } from '../tables/fingerprint-set.ts';
import { routeOf, withoutHash } from '../url/route.ts';
import type { Scope } from '../url/scope.ts';
import { indexRecords, StoredReader } from './pages.ts';
import { scopeOf } from './typed-url.ts';

export interface IndexOptions {
  /** Called while a report's index is built, with the number of stored files that are read, and of all. */
  onProgress?(done: number, total: number): void;
}

/** This SQLite sorts only in memory, so links are indexed as they come, in blocks that fit its cache. */
const BLOCK_LINKS = 250_000;
const ROWS_AN_INSERT = 64;

/** A column for each field. A flag is 0 or 1, and a list or a tally is JSON. */
function rowTable(name: string, { shape }: ZodObject): { sql: string; cells(row: object): JSValue[] } {
  const fields = Object.entries(shape).map(([key, field]) => {
    const isFlag = field.safeParse(true).success;
    return { key, absent: isFlag ? 0 : null, type: isFlag || field.safeParse(1).success ? 'INTEGER' : 'TEXT' };
  });
  const cell = (value: unknown): JSValue => (value instanceof Object ? JSON.stringify(value) : (value as JSValue));
  return {
    sql: `CREATE TABLE ${name} (${fields.map(({ key, type }) => `"${key}" ${type}`)});`,
    cells: (row) => fields.map(({ key, absent }) => cell(Reflect.get(row, key) ?? absent)),
  };
}

const [urls, problems, advice] = [
  rowTable('urls', urlRowSchema),
  rowTable('problems', problemRowSchema),
  rowTable('advice', adviceRowSchema),
];

/** The names that start with `_` are ours alone. `id`, `page` and `target` there are numbers of `_names`. */
export const SCHEMA = `
  ${urls.sql} ${problems.sql} ${advice.sql}
  CREATE INDEX _urls_by_url ON urls (url);
  CREATE INDEX _redirects ON urls (redirectsTo, finalUrl, url) WHERE redirectsTo IS NOT NULL;
  CREATE TABLE _names (id INTEGER PRIMARY KEY, url TEXT UNIQUE);
  CREATE TABLE _rows (id INTEGER PRIMARY KEY, json TEXT);
  CREATE TABLE _files (id INTEGER PRIMARY KEY, format TEXT);
  CREATE TABLE _texts (id INTEGER PRIMARY KEY, text BLOB);
  CREATE TABLE _links (
    page INTEGER, position INTEGER, block INTEGER, target INTEGER, line INTEGER, text TEXT, loaded INTEGER,
    PRIMARY KEY (page, position)) WITHOUT ROWID;
  CREATE INDEX _links_by_target ON _links (block, target);
  CREATE VIEW links AS SELECT pages.url AS page, targets.url AS url, line, text, loaded
    FROM _links JOIN _names pages ON pages.id = _links.page JOIN _names targets ON targets.id = target;
  CREATE VIEW documents AS SELECT url, kind AS format, bytes, NULL AS pages, title, NULL AS language, NULL AS tagged,
      NULL AS hasText, NULL AS hasForm, lastModified AS modified, inlinks, foundOn, reason
    FROM urls WHERE internal AND outcome = 'ok' AND kind IN ('pdf', 'doc', 'sheet', 'slides', 'document');`;

/** Fills an empty database from a report's rows and archive. */
export class IndexBuilder {
  private readonly inserts = new Map<string, Statement>();
  private readonly names = new FingerprintSet();
  private readonly scope: Scope;
  private links = 0;

  constructor(
    private readonly db: Database,
    private readonly folder: Folder,
    private readonly report: StoredReport,
  ) {
    this.scope = scopeOf(report);
  }

  /** `false` if a document took too long to read, as it may not another time. Closes the database. */
  async build(options: IndexOptions): Promise<boolean> {
    try {
      this.db.exec(`PRAGMA page_size = 16384; PRAGMA journal_mode = OFF; PRAGMA cache_size = -16000; BEGIN; ${SCHEMA}`);
      await this.addRows();
      const isWhole = await this.addFiles(options);
      // From these figures SQLite learns to look for a link's target in each block.
      this.db.exec('ANALYZE; COMMIT');
      return isWhole;
    } finally {
      // Each would repeat its last error.
      await Promise.allSettled([...this.inserts.values()].map(async (statement) => statement.finalize()));
      this.db.close();
    }
  }

  private insert(table: string, rows: JSValue[][]): void {
    for (let start = 0; start < rows.length; start += ROWS_AN_INSERT) {
      const some = rows.slice(start, start + ROWS_AN_INSERT);
      const key = `${table} ${some.length}`;
      if (!this.inserts.has(key)) {
        const values = some.map((cells) => `(${cells.map(() => '?')})`);
        this.inserts.set(key, this.db.prepare(`INSERT OR IGNORE INTO ${table} VALUES ${values}`));
      }
      this.inserts.get(key)?.run(([] as JSValue[]).concat(...some));
    }
  }

  private idOf(url: string): number {
    const next = this.names.size;
    const id = this.names.add(url);
    if (id === next) this.insert('_names', [[id, url]]);
    return id;
  }

  private async addRows(): Promise<void> {
    const { folder, report } = this;
    for await (const rows of allUrlRows(folder)) {
      const whole = rows.map((row) => [this.idOf(row.url), JSON.stringify(row)]);
      this.insert('_rows', whole);
      this.insert('urls', rows.map(urls.cells));
      await letOthersRun();
    }
    const lists = [['problems', problems, readProblemRows] as const, ['advice', advice, readAdviceRows] as const];
    // The first release gave no advice.
    for (const [name, table, read] of lists.slice(0, report.advice ? 2 : 1)) {
      for await (const rows of allRows<object>(read, folder, 'The report')) {
        this.insert(name, rows.map(table.cells));
        await letOthersRun();
      }
    }
  }

  private async addFiles({ onProgress }: IndexOptions): Promise<boolean> {
    const reader = new StoredReader(this.folder, Number(this.report.settings.timeout) || undefined);
    let [done, total, isWhole] = [0, 0, true];
    for await (const records of indexRecords(this.folder)) total += records.length;
    try {
      for await (const records of indexRecords(this.folder)) {
        // In the order of their numbers, rows are only appended.
        const files = records.map((record) => ({ record, id: this.idOf(record.url) })).sort((a, b) => a.id - b.id);
        for (const { record, id } of files) {
          const { format, document } = await reader.read(record);
          onProgress?.(++done, total);
          if (done % 16 === 0) await letOthersRun();
          isWhole &&= document !== undefined;
          if (!document) continue;
          this.insert('_files', [[id, format]]);
          if (document.text) this.insert('_texts', [[id, Buffer.from(document.text)]]);
          this.addLinks(id, record.url, document);
        }
      }
      return isWhole;
    } finally {
      reader.close();
    }
  }

  private addLinks(id: number, ownUrl: string, { links }: Document): void {
    const block = Math.floor(this.links / BLOCK_LINKS);
    const rows: JSValue[][] = [];
    for (const link of links) {
      const page = this.scope.dropParams(keptUrl(link.url));
      const route = link.fragment && routeOf(link.fragment);
      // Only a page that was rendered has routes. On any other, what follows `#` is a fragment.
      const url = route && this.names.find(`${page}#${route}`) >= 0 ? `${page}#${route}` : page;
      // As in the crawl, a route's `#place` is no link to the page that started the app.
      if (link.malformed || url === ownUrl || url === withoutHash(ownUrl)) continue;
      rows.push([id, rows.length, block, this.idOf(url), link.line, link.text, link.isLoaded === true]);
    }
    this.links += rows.length;
    this.insert('_links', rows);
  }
}
