import { shortenedWay } from '../model/batch.ts';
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

  /** Each URL that needed cookies, with the pages between a start URL and it. */
  cookieWays(): [url: string, pages: string[]][] {
    if (![...this.values()].some(({ neededCookies }) => neededCookies)) return [];
    const ways = new Map<string, string[]>();
    // A row comes after the one that led to it.
    for (const { url, foundOn } of this.values()) {
      const isBehindStart = foundOn && this.get(foundOn)?.foundOn;
      if (isBehindStart) ways.set(url, shortenedWay([...(ways.get(foundOn) ?? []), foundOn]));
    }
    return [...ways].filter(([url]) => this.get(url)?.neededCookies);
  }
}
