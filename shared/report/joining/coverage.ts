import type { StoppedBy } from '../../format/report-format.ts';
import { isOverload } from '../../model/answer.ts';
import type { CrawledUrls, FinishedCrawl } from '../../model/finished-crawl.ts';
import { type Gap, Gaps } from '../../model/gaps.ts';
import { isUnreadReason } from '../../model/reason.ts';
import { isMostOf, isMuchOf } from '../../model/shares.ts';
import { NO_URL } from '../../model/url-number.ts';
import { isNamedAsPage } from '../../url/page-name.ts';
import { grouped } from '../wording.ts';
import { RowCoverage } from './row-coverage.ts';

/** The user's own choice, no content, or a URL that is accounted for under another. */
const NO_GAP = ['excluded', 'external', 'view', 'duplicate', 'too-many-redirects'];
/** These cut the crawl, so they are a gap also where they leave only other sites' URLs unchecked. */
const STOPS = ['max-urls', 'max-depth', 'max-time', 'cancelled', 'error'];

/** Whether a URL was left unseen, and not by the user's choice. */
export function isGap(urls: CrawledUrls, number: number): boolean {
  const [outcome, isSite] = [urls.outcome(number), urls.isSite(number)];
  if (outcome !== 'skipped') return isSite && outcome === 'unsure';
  const reason = urls.reason(number) ?? 'error';
  return isSite ? !NO_GAP.includes(reason) : STOPS.includes(reason);
}

/** How much of the site was seen, and what kept the rest unseen. */
export class Coverage {
  /** The site's pages that were read. */
  pages = 0;
  readonly rows = new RowCoverage();
  private requested = 0;
  private unsure = 0;
  /** The same of the URLs that are pages, or are named like one. */
  private requestedPages = 0;
  private unsurePages = 0;
  readonly gaps = new Gaps();

  see(urls: CrawledUrls, number: number, isAccepted: (number: number) => boolean): void {
    const [outcome, reason] = [urls.outcome(number), urls.reason(number) ?? 'error'];
    const isSite = urls.isSite(number);
    if (isGap(urls, number)) this.gaps.add(reason, () => urls.url(number));
    if (!isSite || outcome === 'skipped') return;

    this.requested++;
    if (outcome === 'ok' && isUnreadReason(reason)) this.gaps.add(reason, () => urls.url(number));
    if (outcome === 'ok' && urls.kind(number) === 'html') this.pages++;
    // A part that needs a log-in is no trouble of the site's. If all of it begins to, the reason is another.
    const isUnsure = outcome === 'unsure' && reason !== 'access-denied' && !isAccepted(number);
    // How many pages one may replace is the baseline's to say.
    if (isUnsure && reason !== 'same-page') this.unsure++;
    if (outcome === 'ok' ? urls.kind(number) === 'html' : outcome !== 'redirect' && isNamedAsPage(urls.url(number))) {
      this.requestedPages++;
      if (isUnsure) this.unsurePages++;
    }
    const end = outcome === 'redirect' ? urls.end(number) : NO_URL;
    if (end !== NO_URL && urls.isSite(end) && isOverload(urls.status(end)) && !isAccepted(end)) this.unsure++;
  }

  /** The largest first. */
  allGaps(crawl: FinishedCrawl): Gap[] {
    const all = new Gaps();
    for (const { reason, count, example } of [...this.gaps.list(), ...crawl.gaps, ...this.rows.gaps.list()])
      all.add(reason, () => example, count);
    return all.list().sort((a, b) => b.count - a.count);
  }

  stoppedBy(crawl: FinishedCrawl): StoppedBy | null {
    if (crawl.stop === 'cancelled' || crawl.stop === 'error') return crawl.stop;
    if (this.whyInconclusive(crawl) !== null) return 'unreachable';
    if (crawl.stop) return crawl.stop;
    if (crawl.hasUnlisted || this.gaps.has('max-urls')) return 'max-urls';
    return this.gaps.has('max-depth') ? 'max-depth' : null;
  }

  whyInconclusive(crawl: FinishedCrawl): string | null {
    const why = crawl.whyInconclusive ?? this.rows.whyInconclusive();
    if (why !== null) return why;
    if (crawl.hasGoneDown || this.gaps.has('host-down')) {
      return 'The site stopped answering, or began to turn every request away, and did not come back in time.';
    }
    const blankStart = crawl.gaps.find(({ reason }) => reason === 'start-not-a-page');
    if (blankStart && this.pages <= crawl.blankStartPages) {
      return `No page could be read: ${blankStart.example} is empty, or is not HTML.`;
    }
    if (isMostOf(this.unsurePages, this.requestedPages))
      return `${grouped(this.unsurePages)} of the ${grouped(this.requestedPages)} pages that the site was asked for gave no clear answer.`;
    return isMuchOf(this.unsure, this.requested)
      ? `${grouped(this.unsure)} of the ${grouped(this.requested)} URLs that the site was asked for gave no clear answer.`
      : null;
  }
}
