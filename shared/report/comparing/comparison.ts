import type { ChangeRow, ProblemRecord, UrlRow } from '../../format/row-format.ts';
import type { CrawledUrls } from '../../model/finished-crawl.ts';
import { NO_URL } from '../../model/url-number.ts';
import { Column } from '../../tables/column.ts';
import { FingerprintSet } from '../../tables/fingerprint-set.ts';
import { Totals } from '../counting/totals.ts';
import { CarriedFindings, isUnseen } from './carried-findings.ts';
import { KnownFindings } from './known-findings.ts';
import { hidesContent, isOpen, PageFates } from './page-fates.ts';
import type { RunPair } from './run-pair.ts';

/**
 * What the baseline made of a URL. `unreached` is absent too, but the baseline did not read what leads to it.
 * `outside`: its settings kept it from there.
 */
const BEFORE = { absent: 0, unreached: 1, outside: 2, open: 3, failed: 4, judged: 5 };
const OUT_OF_REACH: (string | null)[] = ['excluded', 'external', 'max-depth'];

export type DeadFields = Pick<UrlRow, 'deadSince' | 'holders' | 'unreadHolders'>;

/** A redirect is no better known than its end. */
function hasVerdict(urls: CrawledUrls, number: number): boolean {
  const outcome = urls.outcome(number);
  return !isOpen(outcome === 'redirect' ? urls.outcome(urls.end(number)) : outcome);
}

/** What the baseline says of each URL of this crawl. */
export class Comparison {
  readonly fates = new PageFates();
  readonly known = new KnownFindings();
  readonly carried = new CarriedFindings();
  /** The figures of both runs, for just the URLs that can be compared. */
  readonly totalsBefore = new Totals();
  readonly totalsNow = new Totals();
  /** Where the baseline's start URLs ended. */
  landings = new Map<string, string>();
  private readonly before = new Column(Uint8Array);
  /** An index into `carried`, plus 1. */
  private readonly deadIndex = new Column(Int32Array);
  /** What led the baseline to its orphans, which includes the sitemaps that it read. */
  private readonly orphanSources = new FingerprintSet();

  /** Takes the baseline's rows in their order. `number` is the URL's in this crawl. */
  readRow(runs: RunPair, row: UrlRow, number: number): void {
    const { url, outcome, redirectsTo, foundOn } = row;
    if (row.reason !== 'view') this.fates.readRow(runs, row, number);
    this.known.addRow(row);
    if (number !== NO_URL) {
      const isUnread = hidesContent(outcome, row.status) && !redirectsTo;
      const open = OUT_OF_REACH.includes(row.reason) ? BEFORE.outside : BEFORE.open;
      this.before.set(number, isOpen(outcome) ? open : isUnread ? BEFORE.failed : BEFORE.judged);
    }
    if (row.depth === null && foundOn) this.orphanSources.add(foundOn);

    for (const record of row.unreachedDead ?? []) this.carried.addDead(record, true);
    for (const found of row.unseenProblems ?? [])
      if (this.known.addProblem(found)) this.carried.addProblem(found, true);
    const deadSince = row.deadSince ?? (outcome === 'dead' ? runs.baseline.startedAt : null);
    if (deadSince === null) return;
    this.carried.addDead({ ...row, deadSince }, false);
    const isUnfollowed = number === NO_URL ? this.fates.isCutOff(url) : isOpen(runs.urls.outcome(number));
    if (redirectsTo && isUnfollowed) this.carried.unfollowed.add(redirectsTo);
  }

  /** Takes the baseline's problems, after its rows. */
  readProblem(runs: RunPair, found: ProblemRecord): void {
    if (!this.known.addProblem(found)) return;
    if (found.type === 'dead') this.carried.addHolder(found.url, found.page, this.fates.of(runs, found.page, false));
    else if (isUnseen(runs, this.fates, found, false)) this.carried.addProblem(found, false);
  }

  /** Takes this crawl's URLs in their order, after the baseline's. `sitemap` is the one that led to it, if any. */
  readUrl(runs: RunPair, number: number, sitemap: string | null): void {
    const { urls } = runs;
    const isListed = this.before.get(number) !== BEFORE.absent;
    this.fates.readUrl(runs, number, isListed);
    if (this.carried.size > 0) {
      const url = urls.url(number);
      // A link to the baseline's own address is known by what became of that.
      this.deadIndex.set(number, this.carried.find(url) + 1 || this.carried.find(runs.translate(url)) + 1);
    }
    if (isListed) return;
    const parent = this.before.get(urls.parent(number));
    const wasReachable =
      sitemap === null
        ? parent === BEFORE.absent || parent === BEFORE.judged
        : runs.hadAllSitemaps || this.orphanSources.find(sitemap) >= 0;
    if (parent === BEFORE.outside || (runs.otherReach === 'now' && runs.wasLeftOut(urls.url(number))))
      this.before.set(number, BEFORE.outside);
    else if (!wasReachable || this.wasDead(number)) this.before.set(number, BEFORE.unreached);
  }

  /** Decides what becomes of each of `carried`, in order and after all URLs. Gives the change of a dead URL. */
  settle(runs: RunPair, index: number): ChangeRow | null {
    const { urls } = runs;
    const url = this.carried.url(index);
    const number = this.carried.deadSince(index) === undefined ? NO_URL : urls.find(url);
    const answers = number !== NO_URL && urls.outcome(number) !== 'dead' && hasVerdict(urls, number);
    const change = this.carried.settle(runs, this.fates, index) ?? (answers ? 'fixed' : null);
    return change && { change, url, ...(change === 'fixed' && this.carried.isInChain(index) && { inChain: true }) };
  }

  /** Where no run of the chain has looked, nothing is known to have changed. */
  isNewlyDead({ urls, otherReach, baseline }: RunPair, number: number): boolean {
    const isUncharted =
      this.before.get(number) === BEFORE.outside && otherReach === 'now' && !baseline.changes?.otherReach;
    return !isUncharted && this.isUnknownDead(urls, number);
  }

  isAdded(urls: CrawledUrls, number: number): boolean {
    return this.before.get(number) === BEFORE.absent && !isOpen(urls.outcome(number));
  }

  /** For a row of the baseline. `settle` has told of a dead one. */
  isRemoved({ urls }: RunPair, { url, outcome }: UrlRow): boolean {
    return (
      outcome !== 'skipped' && urls.find(url) === NO_URL && this.carried.find(url) < 0 && !this.fates.isCutOff(url)
    );
  }

  /** Whether a row of the baseline counts in `totalsBefore`: this run judged its URL too, or knows it to be gone. */
  isComparable({ urls }: RunPair, { url, outcome }: UrlRow): boolean {
    const number = urls.find(url);
    if (number !== NO_URL) return this.isJudgedTwice(urls, number);
    const index = this.carried.find(url);
    return !isOpen(outcome) && !(index < 0 ? this.fates.isCutOff(url) : this.carried.isCarried(index));
  }

  /** Whether it is dead, and the baseline does not have it so. */
  isUnknownDead(urls: CrawledUrls, number: number): boolean {
    return urls.outcome(number) === 'dead' && !this.wasDead(number);
  }

  /** Whether both runs judged a URL of this crawl. */
  isJudgedTwice(urls: CrawledUrls, number: number): boolean {
    const isJudged = this.wasDead(number) ? hasVerdict(urls, number) : !isOpen(urls.outcome(number));
    return isJudged && this.before.get(number) >= BEFORE.failed;
  }

  /** What a URL's row tells the next run. One without a verdict keeps what it had. `pages` hold it now. */
  deadFields(urls: CrawledUrls, number: number, pages: number, now?: string): DeadFields {
    const index = this.deadIndex.get(number) - 1;
    const isDead = urls.outcome(number) === 'dead';
    if (index < 0) return isDead ? { deadSince: now, holders: pages } : {};
    if (!isDead && hasVerdict(urls, number)) return {};
    const { carried } = this;
    const [deadSince, earlier] = [carried.deadSince(index), carried.holderCount(index)];
    if (!isDead) {
      const unreadHolders = carried.isCarried(index) || earlier !== pages || undefined;
      return { deadSince, holders: earlier, unreadHolders };
    }
    if (!carried.isCarried(index)) return { deadSince, holders: pages };
    return { deadSince, holders: earlier === undefined ? earlier : Math.max(earlier, pages), unreadHolders: true };
  }

  /** How many pages held a known dead URL, where the baseline says. */
  holdersBefore(number: number): number | undefined {
    return this.wasDead(number) ? this.carried.holderCount(this.deadIndex.get(number) - 1) : undefined;
  }

  private wasDead(number: number): boolean {
    return this.deadIndex.get(number) > 0;
  }
}
