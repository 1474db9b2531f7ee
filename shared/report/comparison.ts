import type { ChangeRow, UrlRow } from '../format/report-format.ts';
import { NO_URL } from '../plan/url-table.ts';
import { Column } from '../tables/column.ts';
import { FingerprintSet } from '../tables/fingerprint-set.ts';
import { BlindSpots, hidesContent, isOpen, type Sight } from './blind-spots.ts';
import { KnownDead } from './known-dead.ts';
import { Totals } from './totals.ts';
import type { Verdicts } from './verdicts.ts';

/**
 * What the baseline made of a URL. `unreached` is absent too, but the baseline did not read what leads to it.
 * `outside`: its settings kept it from there.
 */
const BEFORE = { absent: 0, unreached: 1, outside: 2, open: 3, failed: 4, judged: 5 };
const OUT_OF_REACH: (string | null)[] = ['excluded', 'external', 'max-depth'];

export type DeadFields = Pick<UrlRow, 'deadSince' | 'holders' | 'unreadHolders'>;

/** A redirect is no better known than its end. */
function hasVerdict(verdicts: Verdicts, number: number): boolean {
  const outcome = verdicts.outcome(number);
  return !isOpen(outcome === 'redirect' ? verdicts.outcome(verdicts.end(number)) : outcome);
}

/** What the baseline says of each URL of this crawl. */
export class Comparison {
  readonly blindSpots = new BlindSpots();
  readonly knownDead = new KnownDead();
  /** The figures of both runs, for just the URLs that can be compared. */
  readonly totalsBefore = new Totals();
  readonly totalsNow = new Totals();
  /** This run leaves unread the sitemaps that an earlier one read. */
  hasLostSitemaps = false;
  /** The baseline had another reach than this run, or one before it had. */
  otherReach: 'now' | 'earlier' | undefined = undefined;
  /** No run of the chain has looked outside the baseline's reach, so nothing there is known to have changed. */
  isOutsideUncharted = false;
  /** Where the baseline's start URLs ended. */
  landings = new Map<string, string>();
  private readonly before = new Column(Uint8Array);
  /** An index into `knownDead`, plus 1. */
  private readonly deadIndex = new Column(Int32Array);
  /** What led the baseline to its orphans, which includes the sitemaps that it read. */
  private readonly orphanSources = new FingerprintSet();

  /** Takes the baseline's rows in their order. */
  readRow(sight: Sight, row: UrlRow, baselineStart: string): void {
    const { urls, verdicts } = sight;
    const { url, outcome, redirectsTo, foundOn } = row;
    const number = urls.find(url);
    this.blindSpots.readRow(sight, row, number);
    if (number !== NO_URL) {
      const isUnread = hidesContent(outcome, row.status) && !redirectsTo;
      const open = OUT_OF_REACH.includes(row.reason) ? BEFORE.outside : BEFORE.open;
      this.before.set(number, isOpen(outcome) ? open : isUnread ? BEFORE.failed : BEFORE.judged);
    }
    if (row.depth === null && foundOn) this.orphanSources.add(foundOn);

    for (const record of row.unreachedDead ?? []) this.knownDead.add(record, true);
    const deadSince = row.deadSince ?? (outcome === 'dead' ? baselineStart : null);
    if (deadSince === null) return;
    this.knownDead.add({ ...row, deadSince }, false);
    const isUnfollowed = number === NO_URL ? this.blindSpots.isCutOff(url) : isOpen(verdicts.outcome(number));
    if (redirectsTo && isUnfollowed) this.knownDead.addUnfollowedRedirect(redirectsTo);
  }

  /** Takes this crawl's URLs in their order, after the baseline's rows. `sitemap` is the one that led to it, if any. */
  readUrl(
    sight: Sight,
    number: number,
    sitemap: string | null,
    baselineReadSitemaps: boolean,
    translate: (url: string) => string,
  ): void {
    const { urls } = sight;
    const isListed = this.before.get(number) !== BEFORE.absent;
    this.blindSpots.readUrl(sight, number, isListed);
    // A link to the baseline's own address is known by what became of that.
    const url = this.knownDead.size > 0 ? urls.url(number) : null;
    this.deadIndex.set(
      number,
      url === null ? 0 : this.knownDead.find(url) + 1 || this.knownDead.find(translate(url)) + 1,
    );
    if (isListed) return;
    const parent = this.before.get(urls.parent.get(number));
    const wasInSight =
      sitemap === null
        ? parent === BEFORE.absent || parent === BEFORE.judged
        : baselineReadSitemaps || this.orphanSources.find(sitemap) >= 0;
    if (parent === BEFORE.outside || (this.otherReach === 'now' && sight.wasExcluded(urls.url(number))))
      this.before.set(number, BEFORE.outside);
    else if (!wasInSight || this.wasDead(number)) this.before.set(number, BEFORE.unreached);
  }

  /** The changes of a URL that this crawl has. */
  is(change: ChangeRow['change'], verdicts: Verdicts, number: number): boolean {
    const outcome = verdicts.outcome(number);
    if (change === 'newlyDead')
      return (
        this.isUnknownDead(verdicts, number) && !(this.isOutsideUncharted && this.before.get(number) === BEFORE.outside)
      );
    if (change === 'fixed') return outcome !== 'dead' && this.wasDead(number) && hasVerdict(verdicts, number);
    return change === 'added' && !isOpen(outcome) && this.before.get(number) === BEFORE.absent;
  }

  /** Whether it is dead, and the baseline does not have it so. */
  isUnknownDead(verdicts: Verdicts, number: number): boolean {
    return verdicts.outcome(number) === 'dead' && !this.wasDead(number);
  }

  /** Whether both runs judged a URL of this crawl. */
  isJudgedTwice(verdicts: Verdicts, number: number): boolean {
    const isJudged = this.wasDead(number) ? hasVerdict(verdicts, number) : !isOpen(verdicts.outcome(number));
    return isJudged && this.before.get(number) >= BEFORE.failed;
  }

  /** What a URL's row tells the next run. One without a verdict keeps what it had. `pages` hold it now. */
  deadFields(verdicts: Verdicts, number: number, pages: number, now: string): DeadFields {
    const index = this.deadIndex.get(number) - 1;
    const isDead = verdicts.outcome(number) === 'dead';
    if (index < 0) return isDead ? { deadSince: now, holders: pages } : {};
    if (!isDead && hasVerdict(verdicts, number)) return {};
    const { knownDead } = this;
    const [deadSince, earlier] = [knownDead.since(index), knownDead.holderCount(index)];
    if (!isDead) {
      const unreadHolders = knownDead.isHidden(index) || earlier !== pages || undefined;
      return { deadSince, holders: earlier, unreadHolders };
    }
    if (!knownDead.isHidden(index)) return { deadSince, holders: pages };
    return { deadSince, holders: earlier === undefined ? earlier : Math.max(earlier, pages), unreadHolders: true };
  }

  /** How many pages held a known dead URL, where the baseline says. */
  holdersBefore(number: number): number | undefined {
    return this.wasDead(number) ? this.knownDead.holderCount(this.deadIndex.get(number) - 1) : undefined;
  }

  private wasDead(number: number): boolean {
    return this.deadIndex.get(number) > 0;
  }
}
