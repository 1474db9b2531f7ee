import type { Entry } from '../../plan/step.ts';
import { NO_URL, oneDeeper, type UrlTable } from '../../plan/url-table.ts';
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

  depth(urls: UrlTable, number: number): number {
    return urls.depth.get(number) - this.gains.get(number);
  }

  /** The first pass. */
  read(urls: UrlTable, entry: Entry, step: number): void {
    const page = entry.taskId >= 0 ? entry.taskId + 1 : entry.taskId;
    for (const target of entry.links?.targets ?? []) {
      if (target === NO_URL || this.lastPage.get(target) === page) continue;
      this.lastPage.set(target, page);
      this.pages.add(target, 1);
      if (entry.taskId >= 0 && target !== entry.taskId) this.inlinks.add(target, 1);
    }
    this.relax(urls, entry);
    if (entry.taskId >= 0) this.stepOf.set(entry.taskId, step + 1);
  }

  /** Passes an entry's depth on to what it leads to (Bellman and Ford). */
  relax(urls: UrlTable, { taskId, links }: Entry): void {
    if (taskId < 0) return;
    const depth = this.depth(urls, taskId);
    this.lower(urls, urls.redirectsTo(taskId), depth);
    const deeper = oneDeeper(depth);
    for (const target of links?.targets ?? []) this.lower(urls, target, deeper);
  }

  private lower(urls: UrlTable, number: number, depth: number): void {
    if (number === NO_URL || depth >= this.depth(urls, number)) return;
    this.gains.set(number, urls.depth.get(number) - depth);
    const step = this.stepOf.get(number) - 1;
    if (step >= 0) this.staleSteps.add(step);
  }
}
