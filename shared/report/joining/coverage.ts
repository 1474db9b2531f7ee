import type { StoppedBy } from '../../format/report-format.ts';
import { isOverload } from '../../model/answer.ts';
import { type Gap, Gaps } from '../../model/gaps.ts';
import { isUnreadReason } from '../../model/reason.ts';
import { isMostOf } from '../../plan/collapse.ts';
import type { CrawlState } from '../../plan/crawl-state.ts';
import { isMuchOf, type Verdicts } from '../../plan/finished/verdicts.ts';
import { isNamedAsPage } from '../../plan/shown-pages.ts';
import { FLAG, NO_URL, type UrlTable } from '../../plan/url-table.ts';
import { grouped } from '../wording.ts';
import { RowCoverage } from './row-coverage.ts';

/** The user's own choice, or a URL that is accounted for under another. */
const NO_GAP = ['excluded', 'external', 'duplicate', 'too-many-redirects'];
/** These cut the crawl, so they are a gap also where they leave only other sites' URLs unchecked. */
const STOPS = ['max-urls', 'max-depth', 'max-time', 'cancelled', 'error'];

/** Whether a URL was left unseen, and not by the user's choice. */
export function isGap(urls: UrlTable, verdicts: Verdicts, number: number): boolean {
  const [outcome, isSite] = [verdicts.outcome(number), urls.has(number, FLAG.site)];
  if (outcome !== 'skipped') return isSite && outcome === 'unsure';
  const reason = verdicts.reason(number) ?? 'error';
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
  private readonly gaps = new Gaps();

  see(crawl: CrawlState, verdicts: Verdicts, number: number, isAccepted: (number: number) => boolean): void {
    const { urls } = crawl;
    const [outcome, reason] = [verdicts.outcome(number), verdicts.reason(number) ?? 'error'];
    const isSite = urls.has(number, FLAG.site);
    if (isGap(urls, verdicts, number)) this.gaps.add(reason, () => urls.url(number));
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
    const end = outcome === 'redirect' ? verdicts.end(number) : NO_URL;
    if (end !== NO_URL && urls.has(end, FLAG.site) && isOverload(urls.status.get(end)) && !isAccepted(end))
      this.unsure++;
  }

  /** For a URL that answers with a page which may not be its own. */
  addRepeat(url: string): void {
    this.gaps.add('same-page', () => url);
  }

  /** The largest first. */
  allGaps(crawl: CrawlState): Gap[] {
    const all = new Gaps();
    for (const { reason, count, example } of [...this.gaps.list(), ...crawl.gaps.list(), ...this.rows.gaps.list()])
      all.add(reason, () => example, count);
    return all.list().sort((a, b) => b.count - a.count);
  }

  stoppedBy(crawl: CrawlState): StoppedBy | null {
    if (crawl.stop === 'cancelled' || crawl.stop === 'error') return crawl.stop;
    if (this.whyInconclusive(crawl) !== null) return 'unreachable';
    if (crawl.stop) return crawl.stop;
    if (crawl.unlisted > 0 || this.gaps.has('max-urls')) return 'max-urls';
    return this.gaps.has('max-depth') ? 'max-depth' : null;
  }

  whyInconclusive(crawl: CrawlState): string | null {
    if (crawl.unseenStart !== null) return crawl.unseenStart;
    const { ending, closure } = crawl.controlled;
    if (ending === 'logged-out') return 'The log-in ran out during the crawl. Send a fresh one with --header.';
    if (closure !== null) return closure;
    const { collapsed, pages } = crawl.collapse;
    if (collapsed > 0) {
      const some = `${grouped(collapsed)} of the baseline's ${grouped(pages)} pages`;
      return `${some} now show one and the same page, or fail. If the site is meant to be so, run once with --no-baseline.`;
    }
    const ofRows = this.rows.whyInconclusive();
    if (ofRows !== null) return ofRows;
    if (ending === 'host-down' || this.gaps.has('host-down')) {
      return 'The site stopped answering, or began to turn every request away, and did not come back in time.';
    }
    const blankStart = crawl.gaps.list().find(({ reason }) => reason === 'start-not-a-page');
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
