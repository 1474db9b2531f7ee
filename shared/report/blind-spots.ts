import { type Kind, kindByName } from '../model/kind.ts';
import type { Outcome } from '../model/visit.ts';
import { FLAG, NO_URL, type UrlTable } from '../plan/url-table.ts';
import { readerOf } from '../read/readers.ts';
import { Column } from '../tables/column.ts';
import { FingerprintSet } from '../tables/fingerprint-set.ts';
import { pathOf } from '../url/url-parts.ts';
import type { UrlRow } from './report-format.ts';
import type { Verdicts } from './verdicts.ts';

/** What this crawl saw. */
export interface Coverage {
  urls: UrlTable;
  verdicts: Verdicts;
  isComplete: boolean;
  /** Some links found no room in the table, so a URL that is not in it may be linked all the same. */
  hasUnlisted: boolean;
  hasReadSitemaps: boolean;
  /** The run that left them unread: this one after a baseline that read them, or one before it too. */
  lostSitemaps: 'now' | 'earlier' | null;
}

export const isOpen = (outcome: Outcome): boolean => outcome === 'unsure' || outcome === 'skipped';

/** No verdict, or an error that does not say that the page is gone: either way it may still hold its links. */
export const hidesContent = (outcome: Outcome, status: number | null): boolean =>
  isOpen(outcome) || (outcome === 'dead' && status !== 404 && status !== 410);

/** Whether the links of a URL of the site, or of where it redirects to, are unknown. */
function isUnread({ urls, verdicts }: Coverage, number: number): boolean {
  const end = verdicts.end(number);
  if (end === NO_URL) return urls.has(number, FLAG.site);
  return urls.has(end, FLAG.site) && hidesContent(verdicts.outcome(end), urls.status.get(end));
}

/** The parts of the site that an earlier run read and this one did not. A link that is not found may stand there. */
export class BlindSpots {
  /** Something that the baseline read is unread. */
  private hasNew = false;
  /** Something that a run before the baseline read is still unread. */
  private hasOld = false;
  /** Some page is unread, even if no run ever read it. */
  private hasUnread = false;
  private baselineHadAny = false;
  private readonly marks = new Column(Uint8Array);
  /** The baseline's URLs that this crawl may have missed, because it could not read what led to them. */
  private readonly cutOff = new FingerprintSet();
  private readonly sitemapsRead = new FingerprintSet();

  sawSitemap(url: string): void {
    this.sitemapsRead.add(url);
  }

  /** Takes the baseline's rows in their order. `number` is the URL's in this crawl. */
  readRow(coverage: Coverage, row: UrlRow, number: number): void {
    const wasRead = row.internal && row.outcome === 'ok' && readerOf(row.kind as Kind) !== undefined;
    this.baselineHadAny ||= row.blindSpot === true;
    if (number === NO_URL ? !this.cutsOff(coverage, row) : !isUnread(coverage, number)) return;
    if (!wasRead && !row.blindSpot) return;
    if (number !== NO_URL) this.marks.set(number, 1);
    this.hasNew ||= wasRead;
    this.hasOld = true;
  }

  /** Takes this crawl's URLs, after the baseline's rows. One that those lack may have lain behind a blind spot. */
  readUrl(coverage: Coverage, number: number, isInBaseline: boolean): void {
    if (!isUnread(coverage, number)) return;
    const kind = kindByName(pathOf(coverage.urls.url(number)));
    if (kind !== null && !readerOf(kind)) return;
    this.hasUnread = true;
    // What a rule keeps out was most likely always kept out, and would be a blind spot for ever.
    const isKeptOut = coverage.urls.outcome(coverage.verdicts.end(number)) === 'skipped';
    if (isInBaseline || isKeptOut || !(this.baselineHadAny || coverage.lostSitemaps === 'earlier')) return;
    this.marks.set(number, 1);
    this.hasOld = true;
  }

  has(number: number): boolean {
    return this.marks.get(number) === 1;
  }

  isCutOff(url: string): boolean {
    return this.cutOff.find(url) >= 0;
  }

  /** Whether there are any since the baseline, or with `isOld` since any run before it. */
  exist({ lostSitemaps }: Coverage, isOld: boolean): boolean {
    return isOld ? this.hasOld || lostSitemaps !== null : this.hasNew || lostSitemaps === 'now';
  }

  /** What became of a page, redirect or sitemap that led to a URL: in the baseline, or with `isOld` before it. */
  fateOf(coverage: Coverage, url: string, isOld: boolean): 'read' | 'unread' | 'gone' {
    if (this.sitemapsRead.find(url) >= 0) return 'read';
    const { urls, verdicts } = coverage;
    const number = urls.find(url);
    if (number === NO_URL) {
      // Only its first link is on record, and any unread page may hold another.
      const mayBeThere = this.isCutOff(url) || this.exist(coverage, isOld) || (isOld && this.hasUnread);
      return mayBeThere || !coverage.isComplete ? 'unread' : 'gone';
    }
    if (isOpen(verdicts.outcome(number)) || isUnread(coverage, number)) return 'unread';
    // A sitemap that a page links to answers as a plain file, whether or not it was read.
    if (urls.kind(number) === 'data' && coverage.lostSitemaps) return 'unread';
    return verdicts.outcome(number) === 'dead' ? 'gone' : 'read';
  }

  private cutsOff(coverage: Coverage, { url, foundOn, depth, internal }: UrlRow): boolean {
    const { urls, verdicts, isComplete, hasReadSitemaps, lostSitemaps } = coverage;
    const parent = foundOn ? urls.find(foundOn) : NO_URL;
    const isParentUnread = parent !== NO_URL && (isOpen(verdicts.outcome(parent)) || isUnread(coverage, parent));
    if (isParentUnread) this.marks.set(parent, 1);
    const mayBeInSitemap = depth === null ? !hasReadSitemaps : internal && lostSitemaps === 'now';
    const isCutOff = !isComplete || isParentUnread || mayBeInSitemap || this.isCutOff(foundOn ?? '');
    if (isCutOff) this.cutOff.add(url);
    return isCutOff;
  }
}
