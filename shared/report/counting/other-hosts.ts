import type { Entry } from '../../model/entry.ts';
import type { CrawledUrls } from '../../model/finished-crawl.ts';
import { isUrl, NO_URL } from '../../model/url-number.ts';
import { detach } from '../../read/excerpt.ts';
import { Column } from '../../tables/column.ts';
import { hostOf } from '../../url/url-parts.ts';
import type { ReportJob } from '../report-job.ts';

export interface HostRow {
  host: string;
  linkedFrom: number;
  loadedBy: number;
}

/** Counts the site's pages that link to each other host, and that load from it. */
export class OtherHosts {
  rows: HostRow[] = [];
  private places = new Map<string, number>();
  /** For a URL of another host, or one that redirects to it: 1 more than that host's place in `rows`. */
  private readonly hostOfUrl = new Column(Int32Array);
  /** What each style sheet loads that is, or may lead to, another host's. */
  private sheets = new Map<number, number[]>();

  /** The first pass. */
  readSheet(urls: CrawledUrls, { taskId, links }: Entry): void {
    if (!links || !isUrl(taskId) || urls.kind(taskId) !== 'css') return;
    const mayLeave = (target: number): boolean =>
      target !== NO_URL && (!urls.isSite(target) || urls.redirectsTo(target) !== NO_URL || urls.kind(target) === 'css');
    const targets = links.targets.filter(mayLeave);
    if (targets.length > 0) this.sheets.set(taskId, targets);
  }

  /** The second pass. A folder's host has URLs outside the folder, and is no other host for that. */
  readUrl(urls: CrawledUrls, number: number, ownHosts: string[]): void {
    if (urls.isSite(number) && urls.redirectsTo(number) === NO_URL) return;
    const leaving = urls.hops(number).find((hop) => !urls.isSite(hop));
    const host = leaving === undefined ? '' : hostOf(urls.url(leaving));
    if (host === '' || ownHosts.includes(host)) return;
    if (!this.places.has(host)) {
      const name = detach(host);
      this.places.set(name, this.rows.push({ host: name, linkedFrom: 0, loadedBy: 0 }));
    }
    this.hostOfUrl.set(number, this.places.get(host) ?? 0);
  }

  /** The third pass. A style sheet counts for the pages that load it. */
  count(urls: CrawledUrls, { taskId, links }: Entry): void {
    if (!links || !isUrl(taskId) || urls.kind(taskId) === 'css') return;
    const { targets, loads = [] } = links;
    const loadedPositions = new Set(loads);
    const followed = targets.filter((target, at) => this.hostOfUrl.get(target) > 0 && !loadedPositions.has(at));
    const loaded = new Set(loads.map((position) => targets[position] ?? NO_URL));
    // The set grows while it is walked. A browser asks each host along a file's redirects.
    for (const target of loaded) {
      if (target === NO_URL) continue;
      loaded.add(urls.redirectsTo(target));
      for (const next of this.sheets.get(target) ?? []) loaded.add(next);
    }
    this.tally(followed, 'linkedFrom');
    this.tally([...loaded], 'loadedBy');
  }

  /** Those that most pages load from come first. */
  settle(): void {
    this.rows = this.rows
      .filter(({ linkedFrom, loadedBy }) => linkedFrom + loadedBy > 0)
      .sort((a, b) => b.loadedBy - a.loadedBy || b.linkedFrom - a.linkedFrom || (a.host < b.host ? -1 : 1));
  }

  private tally(targets: number[], column: 'linkedFrom' | 'loadedBy'): void {
    for (const place of new Set(targets.map((target) => this.hostOfUrl.get(target)))) {
      const row = place > 0 ? this.rows[place - 1] : undefined;
      if (row) row[column]++;
    }
  }
}

export function readSheets({ urls, state }: ReportJob, entries: Entry[]): void {
  for (const entry of entries) state.hosts.readSheet(urls, entry);
}

export function findHosts({ urls, crawl, state }: ReportJob, numbers: number[]): void {
  for (const number of numbers) state.hosts.readUrl(urls, number, crawl.hosts);
}

export function countHosts({ urls, state: { hosts } }: ReportJob, entries: Entry[]): void {
  if (hosts.rows.length > 0) for (const entry of entries) hosts.count(urls, entry);
}

export async function writeHosts({ state: { hosts, outputs } }: ReportJob): Promise<boolean> {
  hosts.settle();
  outputs.add((writer) => writer.hosts?.(hosts.rows));
  return true;
}
