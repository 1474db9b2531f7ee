import type { UrlRow } from '../format/report-format.ts';
import { isMissing } from '../model/answer.ts';
import { isDocumentKind, kindByName } from '../model/kind.ts';
import { isUnreadReason } from '../model/reason.ts';
import type { Outcome } from '../model/visit.ts';
import type { CrawlState } from '../plan/crawl-state.ts';
import type { Entry } from '../plan/step.ts';
import { FLAG, NO_URL, type UrlTable } from '../plan/url-table.ts';
import { Column } from '../tables/column.ts';
import { FingerprintSet } from '../tables/fingerprint-set.ts';
import { pathOf } from '../url/url-parts.ts';
import type { Verdicts } from './verdicts.ts';

/** What this crawl saw. */
export interface Sight {
  urls: UrlTable;
  verdicts: Verdicts;
  isComplete: boolean;
  /** Some links found no room in the table, so a URL that is not in it may be linked all the same. */
  hasUnlisted: boolean;
  hasReadSitemaps: boolean;
  /** It is a check, whose list holds just the rows that its user still cares about. */
  isList: boolean;
  /** Whether the baseline's settings leave a URL out. */
  wasExcluded(url: string): boolean;
  /** Whether this run's settings leave out a URL of a baseline that had another reach. */
  isOutOfReach(row: UrlRow): boolean;
  /** The run that left them unread: this one after a baseline that read them, or one before it too. */
  lostSitemaps: 'now' | 'earlier' | null;
  /** The baseline had left them unread, whatever this run did. */
  hadLostSitemaps: boolean;
}

const isPageKind = (kind: string | null): boolean => kind === 'html' || kind === 'css';

export const isOpen = (outcome: Outcome): boolean => outcome === 'unsure' || outcome === 'skipped';

/** No verdict, or an error that does not say that the page is gone: either way it may still hold its links. */
export const hidesContent = (outcome: Outcome, status: number | null): boolean =>
  isOpen(outcome) || (outcome === 'dead' && !isMissing(status ?? 0));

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
  private readonly cutShort = new Column(Uint8Array);

  readEntry(crawl: CrawlState, { taskId, isCutShort, document }: Entry): void {
    if (taskId >= 0) {
      const reason = crawl.urls.reason(taskId);
      // A scan's links are all read, and only its words are not.
      const isPartial = isUnreadReason(reason) && reason !== 'document-scanned';
      if (isCutShort || isPartial || (isDocumentKind(crawl.urls.kind(taskId)) && !document))
        this.cutShort.set(taskId, 1);
    }
    if (taskId < 0 && !isCutShort) this.sitemapsRead.add(crawl.urlOf(taskId));
  }

  /** Takes the baseline's rows in their order. `number` is the URL's in this crawl. */
  readRow(sight: Sight, row: UrlRow, number: number): void {
    const wasRead =
      row.internal &&
      row.outcome === 'ok' &&
      (isPageKind(row.kind) || (row.documentWords !== undefined && row.reason !== 'document-damaged'));
    this.baselineHadAny ||= row.blindSpot === true;
    if (number === NO_URL ? !this.cutsOff(sight, row) : !this.isUnread(sight, number)) return;
    if (!wasRead && !row.blindSpot) return;
    if (number !== NO_URL) this.marks.set(number, 1);
    this.hasNew ||= wasRead;
    this.hasOld = true;
  }

  /** Takes this crawl's URLs, after the baseline's rows. One that those lack may have lain behind a blind spot. */
  readUrl(sight: Sight, number: number, isInBaseline: boolean): void {
    if (!this.isUnread(sight, number)) return;
    const kind = kindByName(pathOf(sight.urls.url(number))) ?? sight.urls.kind(sight.verdicts.end(number));
    if (kind !== null && !isPageKind(kind)) return;
    this.hasUnread = true;
    // What a rule kept out last time too was most likely always kept out, and would be a blind spot for ever.
    const { urls } = sight;
    const end = sight.verdicts.end(number);
    const isKeptOut =
      urls.reason(end) === 'excluded' ? sight.wasExcluded(urls.url(end)) : urls.outcome(end) === 'skipped';
    if (isInBaseline || isKeptOut || !(this.baselineHadAny || sight.hadLostSitemaps)) return;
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
  exist({ lostSitemaps }: Sight, isOld: boolean): boolean {
    return isOld ? this.hasOld || lostSitemaps !== null : this.hasNew || lostSitemaps === 'now';
  }

  /** What became of a page, redirect or sitemap that led to a URL: in the baseline, or with `isOld` before it. */
  fateOf(sight: Sight, url: string, isOld: boolean): 'read' | 'unread' | 'gone' {
    if (this.sitemapsRead.find(url) >= 0) return sight.isList ? 'gone' : 'read';
    const { urls, verdicts } = sight;
    const number = urls.find(url);
    if (number === NO_URL) {
      // Only its first link is on record, and any unread page may hold another.
      const mayBeThere = this.isCutOff(url) || this.exist(sight, isOld) || (isOld && this.hasUnread);
      return mayBeThere || !sight.isComplete ? 'unread' : 'gone';
    }
    if (isOpen(verdicts.outcome(number)) || this.isUnread(sight, number)) return 'unread';
    // A sitemap that a page links to answers as a plain file, whether or not it was read.
    if (urls.kind(number) === 'data' && sight.lostSitemaps) return 'unread';
    return verdicts.outcome(number) === 'dead' ? 'gone' : 'read';
  }

  /** Whether some links of a URL of the site, or of where it redirects to, are unknown. */
  private isUnread({ urls, verdicts }: Sight, number: number): boolean {
    const end = verdicts.end(number);
    if (end === NO_URL) return urls.has(number, FLAG.site);
    const isHidden = this.cutShort.get(end) === 1 || hidesContent(verdicts.outcome(end), urls.status.get(end));
    return isHidden && urls.has(end, FLAG.site);
  }

  private cutsOff(sight: Sight, row: UrlRow): boolean {
    const { url, foundOn, depth, internal } = row;
    const { urls, verdicts, isComplete, hasReadSitemaps, lostSitemaps } = sight;
    const parent = foundOn ? urls.find(foundOn) : NO_URL;
    const isParentUnread = parent !== NO_URL && (isOpen(verdicts.outcome(parent)) || this.isUnread(sight, parent));
    if (isParentUnread) this.marks.set(parent, 1);
    const mayBeInSitemap = depth === null ? foundOn !== null && !hasReadSitemaps : internal && lostSitemaps === 'now';
    const isCutOff =
      !isComplete || isParentUnread || mayBeInSitemap || this.isCutOff(foundOn ?? '') || sight.isOutOfReach(row);
    if (isCutOff) this.cutOff.add(url);
    return isCutOff;
  }
}
