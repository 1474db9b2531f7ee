import { setImmediate as letOthersRun } from 'node:timers/promises';
import type { Database, JSValue, Statement } from 'node-sqlite3-wasm';
import { allRows, allUrlRows, readAdviceRows, readProblemRows } from '../format/read-rows.ts';
import type { StoredReport } from '../format/report-format.ts';
import type { Folder } from '../model/ports.ts';
import { FingerprintSet } from '../tables/fingerprint-set.ts';
import { withoutHash } from '../url/route.ts';
import { allDocumentRows } from './document-rows.ts';
import { type FileLinks, linkReading } from './file-links.ts';
import type { IndexOptions } from './index-file.ts';
import { advice, documents, problems, SCHEMA, urls } from './index-schema.ts';
import { workOnFiles } from './stored-files.ts';

/** This SQLite sorts only in memory, so links are indexed as they come, in blocks that fit its cache. */
const BLOCK_LINKS = 250_000;
const ROWS_AN_INSERT = 64;

/** Fills an empty database from a report's rows and archive. */
export class IndexBuilder {
  private readonly inserts = new Map<string, Statement>();
  private readonly names = new FingerprintSet();
  private links = 0;

  constructor(
    private readonly db: Database,
    private readonly folder: Folder,
    private readonly report: StoredReport,
  ) {}

  /** `false` if a document took too long to read, as it may not another time. Closes the database. */
  async build(options: IndexOptions, withLinks: boolean): Promise<boolean> {
    try {
      this.db.exec(`PRAGMA page_size = 16384; PRAGMA journal_mode = OFF; PRAGMA cache_size = -16000; BEGIN; ${SCHEMA}`);
      await this.addRows(withLinks);
      const isWhole = !withLinks || (await this.addFiles(options));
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

  private async addRows(withLinks: boolean): Promise<void> {
    const { folder, report } = this;
    for await (const rows of allUrlRows(folder)) {
      if (withLinks) {
        const ids = rows.map(({ url }) => this.names.add(url));
        this.insert(
          '_names',
          rows.map(({ url }, at) => [ids[at] as number, url]),
        );
        this.insert(
          '_rows',
          rows.map((row, at) => [ids[at] as number, JSON.stringify(row)]),
        );
      }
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
    for await (const files of workOnFiles(this.folder, linkReading, this.report, { ...options, rank })) {
      const read = files.filter(({ links }) => links);
      isWhole &&= read.length === files.length;
      this.insert(
        '_files',
        read.map(({ url, format }) => [this.idOf(url), format]),
      );
      this.insert(
        '_links',
        read.flatMap((file) => this.linkRows(file)),
      );
    }
    return isWhole;
  }

  private linkRows({ url: own, links }: FileLinks): JSValue[][] {
    if (!links || links.lines.length === 0) return [];
    const { urls, texts, lines, loaded, routes } = links;
    const [id, block, rows] = [this.idOf(own), Math.floor(this.links / BLOCK_LINKS), [] as JSValue[][]];
    let pages: string[] | undefined;
    for (const [at, known] of this.names.findLines(urls).entries()) {
      let target = known;
      const route = routes.get(at);
      if (known < 0 || route) {
        pages ??= urls.split('\n');
        // Only a page that was rendered has routes. On any other, what follows `#` is a fragment.
        const url = route && this.names.find(route) >= 0 ? route : (pages[at] as string);
        if (url === own || url === withoutHash(own)) continue;
        target = this.idOf(url);
      }
      rows.push([id, rows.length, block, target, lines[at] as number, texts[at] as string, loaded[at] as boolean]);
    }
    this.links += rows.length;
    return rows;
  }
}
