import type { Folder } from '../model/ports.ts';
import { MOST_REDIRECTS } from '../model/visit.ts';
import { allUrlRows } from './read-rows.ts';
import type { UrlRow } from './row-format.ts';

/** A report's rows by their URLs. */
export class UrlRows extends Map<string, UrlRow> {
  static async of(folder: Folder): Promise<UrlRows> {
    const all = new UrlRows();
    for await (const rows of allUrlRows(folder)) for (const row of rows) all.set(row.url, row);
    return all;
  }

  /** A URL's row, and then that of each URL that it redirects to. */
  hops(url: string): UrlRow[] {
    const hops: UrlRow[] = [];
    for (let row = this.get(url); row && hops.length <= MOST_REDIRECTS; row = this.get(row.redirectsTo ?? ''))
      hops.push(row);
    return hops;
  }
}
