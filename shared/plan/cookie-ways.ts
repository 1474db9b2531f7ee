import { LONGEST_CARRIED_URL, shortenedWay } from '../model/batch.ts';
import { Column } from '../tables/column.ts';
import { withoutHash } from '../url/route.ts';
import type { UrlTable } from './url-table.ts';

/** For each URL, the pages that added a cookie on the first way to it. A site that sets none takes no memory here. */
export class CookieWays {
  /** Ways that an earlier run found, for URLs that this one comes to directly. */
  given = new Map<string, string[]>();
  /** The last page of each URL's way, and for each such page the one before it. Both hold the number plus 1. */
  private readonly last = new Column(Int32Array);
  private readonly before = new Column(Int32Array);

  /** Call for a URL that is new. */
  inherit(number: number, parent: number): void {
    if (this.last.get(parent) > 0) this.last.set(number, this.last.get(parent));
  }

  /** Call before the page's links are offered. */
  sawCookie(page: number): void {
    if (this.last.get(page) === page + 1) return;
    this.before.set(page, (shortenedWay([...this.endingAt(page), page]).at(-2) ?? -1) + 1);
    this.last.set(page, page + 1);
  }

  pagesBefore(number: number, urls: UrlTable): string[] | undefined {
    const parent = urls.parent.get(number);
    if (this.last.get(parent) === 0 && this.given.size === 0) return undefined;
    const given = this.given.get(urls.url(number)) ?? (parent < 0 ? [] : this.given.get(urls.url(parent))) ?? [];
    const pages = [...given, ...this.endingAt(parent).map((page) => urls.url(page))].map(withoutHash);
    const way = shortenedWay([...new Set(pages)].filter((url) => url.length <= LONGEST_CARRIED_URL));
    return way.length > 0 ? way : undefined;
  }

  private endingAt(number: number): number[] {
    const way: number[] = [];
    for (let page = this.last.get(number) - 1; page >= 0; page = this.before.get(page) - 1) way.unshift(page);
    return way;
  }
}
