import type { Entry } from '../../model/entry.ts';
import type { CrawledUrls } from '../../model/finished-crawl.ts';
import { isUrl, NO_URL, oneDeeper } from '../../model/url-number.ts';
import { Column } from '../../tables/column.ts';

/** What follows from all links together. The links themselves stay in the log: there are far too many to hold. */
export class LinkGraph {
  /** How many pages link to each URL. */
  readonly pages = new Column(Int32Array);
  /** The same without sitemaps, a check's list and the URL itself. */
  readonly inlinks = new Column(Int32Array);
  /** Steps with a URL that turned out to be nearer than it was when its links were read. */
  staleSteps = new Set<number>();
  /** How much nearer than Plan knew. Plan meets links in the order of the crawl, not always by the shortest way. */
  private readonly gains = new Column(Int32Array);
  private readonly stepOf = new Column(Int32Array);
  private readonly lastPage = new Column(Int32Array);

  depth(urls: CrawledUrls, number: number): number {
    return urls.depth(number) - this.gains.get(number);
  }

  /** The first pass. */
  read(urls: CrawledUrls, entry: Entry, step: number): void {
    // No id is `NO_URL`, so none becomes an unset cell's 0.
    const page = entry.taskId - NO_URL;
    for (const target of entry.links?.targets ?? []) {
      if (target === NO_URL || this.lastPage.get(target) === page) continue;
      this.lastPage.set(target, page);
      this.pages.add(target, 1);
      if (isUrl(entry.taskId) && target !== entry.taskId) this.inlinks.add(target, 1);
    }
    this.relax(urls, entry);
    if (isUrl(entry.taskId)) this.stepOf.set(entry.taskId, step + 1);
  }

  /** Passes an entry's depth on to what it leads to (Bellman and Ford). */
  relax(urls: CrawledUrls, { taskId, links }: Entry): void {
    if (!isUrl(taskId)) return;
    const depth = this.depth(urls, taskId);
    this.lower(urls, urls.redirectsTo(taskId), depth);
    const deeper = oneDeeper(depth);
    for (const target of links?.targets ?? []) this.lower(urls, target, deeper);
  }

  private lower(urls: CrawledUrls, number: number, depth: number): void {
    if (number === NO_URL || depth >= this.depth(urls, number)) return;
    this.gains.set(number, urls.depth(number) - depth);
    const step = this.stepOf.get(number) - 1;
    if (step >= 0) this.staleSteps.add(step);
  }
}
