import type { UrlRow } from '../../format/row-format.ts';
import { isMissing } from '../../model/answer.ts';
import type { Entry } from '../../model/entry.ts';
import type { FinishedCrawl } from '../../model/finished-crawl.ts';
import { isDocumentKind, kindByName } from '../../model/kind.ts';
import { isUnreadReason } from '../../model/reason.ts';
import { NO_URL } from '../../model/url-number.ts';
import type { Outcome } from '../../model/verdict.ts';
import { Column } from '../../tables/column.ts';
import { FingerprintSet } from '../../tables/fingerprint-set.ts';
import { pathOf } from '../../url/url-parts.ts';
import type { RunPair } from './run-pair.ts';

export type Fate = 'read' | 'unread' | 'gone';

const isPageKind = (kind: string | null): boolean => kind === 'html' || kind === 'css';

export const isOpen = (outcome: Outcome): boolean => outcome === 'unsure' || outcome === 'skipped';

/** No verdict, or an error that does not say that the page is gone: either way it may still hold its links. */
export const hidesContent = (outcome: Outcome, status: number | null): boolean =>
  isOpen(outcome) || (outcome === 'dead' && !isMissing(status));

/**
 * What became of the pages that earlier runs read. A *blind spot* is one that this run could not read. While there is one,
 * a page that is no longer linked may lie behind it.
 */
export class PageFates {
  /** 1 for a blind spot. */
  readonly blindSpots = new Column(Uint8Array);
  /** There is one that the baseline read; one that any run read; any unread page at all. */
  private hasNew = false;
  private hasOld = false;
  private hasUnread = false;
  private baselineHadAny = false;
  /** The baseline's URLs that this crawl may have missed, because it could not read what led to them. */
  private readonly cutOff = new FingerprintSet();
  private readonly sitemapsRead = new FingerprintSet();
  private list: string | null = null;
  private readonly cutShort = new Column(Uint8Array);

  readEntry({ urls, sourceOf }: FinishedCrawl, { taskId, isCutShort, document }: Entry): void {
    if (sourceOf(taskId) === 'url') {
      const reason = urls.reason(taskId);
      // A scan's links are all read, and only its words are not.
      const isPartial = isUnreadReason(reason) && reason !== 'document-scanned';
      if (isCutShort || isPartial || (isDocumentKind(urls.kind(taskId)) && !document)) this.cutShort.set(taskId, 1);
    } else if (sourceOf(taskId) === 'list') this.list = urls.url(taskId);
    else if (!isCutShort) this.sitemapsRead.add(urls.url(taskId));
  }

  /** Takes the baseline's rows in their order. `number` is the URL's in this crawl. */
  readRow(runs: RunPair, row: UrlRow, number: number): void {
    const wasRead =
      row.internal &&
      row.outcome === 'ok' &&
      (isPageKind(row.kind) || (row.documentWords !== undefined && row.reason !== 'document-damaged'));
    this.baselineHadAny ||= row.blindSpot === true;
    if (number === NO_URL ? !this.cutsOff(runs, row) : !this.isUnread(runs, number)) return;
    if (!wasRead && !row.blindSpot) return;
    if (number !== NO_URL) this.blindSpots.set(number, 1);
    this.hasNew ||= wasRead;
    this.hasOld = true;
  }

  /** Takes this crawl's URLs, after the baseline's rows. One that those lack may have lain behind a blind spot. */
  readUrl(runs: RunPair, number: number, isInBaseline: boolean): void {
    if (!this.isUnread(runs, number)) return;
    const { urls } = runs;
    const end = urls.end(number);
    const kind = kindByName(pathOf(urls.url(number))) ?? urls.kind(end);
    if (kind !== null && !isPageKind(kind)) return;
    this.hasUnread = true;
    // What a rule kept out last time too was most likely always kept out, and would be a blind spot for ever.
    const isKeptOut =
      urls.reason(end) === 'excluded' ? runs.wasLeftOut(urls.url(end)) : urls.ownOutcome(end) === 'skipped';
    if (isInBaseline || isKeptOut || !(this.baselineHadAny || runs.hadLostSitemaps)) return;
    this.blindSpots.set(number, 1);
    this.hasOld = true;
  }

  isCutOff(url: string): boolean {
    return this.cutOff.find(url) >= 0;
  }

  /** Whether a page is unread that the baseline read, or with `isOld` any run before it. */
  hasBlindSpots({ lostSitemaps }: RunPair, isOld: boolean): boolean {
    return isOld ? this.hasOld || lostSitemaps !== null : this.hasNew || lostSitemaps === 'now';
  }

  /** The fate of a page, redirect or sitemap that the baseline read, or with `isOld` a run before it. */
  of(runs: RunPair, url: string, isOld: boolean): Fate {
    // A row that a list has lost was given up, not corrected.
    if (url === this.list) return 'gone';
    if (this.sitemapsRead.find(url) >= 0) return 'read';
    const { urls } = runs;
    const number = urls.find(url);
    if (number === NO_URL) {
      // Only its first link is on record, and any unread page may hold another.
      const mayBeThere = this.isCutOff(url) || this.hasBlindSpots(runs, isOld) || (isOld && this.hasUnread);
      return mayBeThere || !runs.isComplete ? 'unread' : 'gone';
    }
    if (urls.reason(number) === 'view') return 'gone';
    if (isOpen(urls.outcome(number)) || this.isUnread(runs, number)) return 'unread';
    // A sitemap that a page links to answers as a plain file, whether or not it was read.
    if (urls.kind(number) === 'data' && runs.lostSitemaps) return 'unread';
    return urls.outcome(number) === 'dead' ? 'gone' : 'read';
  }

  /** Whether some links of a URL of the site, or of where it redirects to, are unknown. */
  private isUnread({ urls }: RunPair, number: number): boolean {
    const end = urls.end(number);
    if (end === NO_URL) return urls.isSite(number);
    const isHidden = this.cutShort.get(end) === 1 || hidesContent(urls.outcome(end), urls.status(end));
    // No content lies behind a view, or behind a page that does not exist.
    return isHidden && urls.isSite(end) && !['view', 'marked-missing'].includes(urls.reason(end) ?? '');
  }

  private cutsOff(runs: RunPair, row: UrlRow): boolean {
    const { url, foundOn, depth, internal } = row;
    const { urls, isComplete, readsSitemaps, lostSitemaps } = runs;
    const parent = foundOn ? urls.find(foundOn) : NO_URL;
    const isParentUnread = parent !== NO_URL && (isOpen(urls.outcome(parent)) || this.isUnread(runs, parent));
    if (isParentUnread) this.blindSpots.set(parent, 1);
    const mayBeInSitemap = depth === null ? foundOn !== null && !readsSitemaps : internal && lostSitemaps === 'now';
    const isCutOff =
      !isComplete || isParentUnread || mayBeInSitemap || this.isCutOff(foundOn ?? '') || runs.isOutOfReach(row);
    if (isCutOff) this.cutOff.add(url);
    return isCutOff;
  }
}
