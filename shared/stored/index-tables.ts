import { setImmediate as letOthersRun } from 'node:timers/promises';
import type { Database, JSValue, Statement } from 'node-sqlite3-wasm';
import { allRows, allUrlRows, readAdviceRows, readProblemRows } from '../format/read-rows.ts';
import type { StoredReport } from '../format/report-format.ts';
import type { Document } from '../model/document.ts';
import { keptUrl } from '../model/link-list.ts';
import type { Folder } from '../model/ports.ts';
import { FingerprintSet } from '../tables/fingerprint-set.ts';
import { routeOf, withoutHash } from '../url/route.ts';
import type { Scope } from '../url/scope.ts';
import { allDocumentRows } from './document-rows.ts';
import type { IndexOptions } from './index-file.ts';
import { advice, documents, problems, SCHEMA, urls } from './index-schema.ts';
import { readStoredFiles } from './pages.ts';
import { scopeOf } from './typed-url.ts';

/** This SQLite sorts only in memory, so links are indexed as they come, in blocks that fit its cache. */
const BLOCK_LINKS = 250_000;
const ROWS_AN_INSERT = 64;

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
    for await (const rows of allDocumentRows(folder, report)) this.insert('documents', rows.map(documents.cells));
  }

  private async addFiles(options: IndexOptions): Promise<boolean> {
    let isWhole = true;
    // In the order of their numbers, rows are only appended.
    const rank = (url: string): number => this.idOf(url);
    for await (const { url, format, document } of readStoredFiles(this.folder, this.report, { ...options, rank })) {
      isWhole &&= document !== undefined;
      if (!document) continue;
      const id = this.idOf(url);
      this.insert('_files', [[id, format]]);
      this.addLinks(id, url, document);
    }
    return isWhole;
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
