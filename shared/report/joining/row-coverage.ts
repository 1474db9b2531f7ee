import { Gaps } from '../../model/gaps.ts';
import type { Reason } from '../../model/reason.ts';
import { isMostOf, isMuchOf } from '../../model/shares.ts';
import type { RowEnd } from '../../model/url-list.ts';
import { isTarget } from '../../url/target.ts';
import { grouped, reasonSentence } from '../wording.ts';

const isChosen = (reason: Reason | null): boolean => reason === 'excluded' || reason === 'external';

/** How much of a list was seen. Unlike a crawl, a check answers for its URLs on other hosts too. */
export class RowCoverage {
  /** Beside those of the site's own URLs. */
  readonly gaps = new Gaps();
  private seen = 0;
  private siteRows = 0;
  private unsureSiteRows = 0;
  private hasReachedSite = false;
  private firstUnseen: Pick<RowEnd, 'url' | 'reason' | 'lastStatus'> | null = null;

  /** `isCounted` says that the cause of an unseen end is among the crawl's gaps already. */
  see(
    { row, url, status, lastUrl, lastStatus, outcome, reason, isKnown }: RowEnd,
    { isSite, isCounted, isAccepted }: Record<'isSite' | 'isCounted' | 'isAccepted', boolean>,
  ): void {
    if (isKnown || (isChosen(reason) && status !== null)) this.seen++;
    else if (!this.firstUnseen || isChosen(this.firstUnseen.reason)) this.firstUnseen = { url, reason, lastStatus };
    if (isSite && outcome !== 'skipped') this.siteRows++;
    if (isSite && outcome === 'unsure' && reason !== 'access-denied' && !isAccepted) this.unsureSiteRows++;
    if (isSite && status !== null) this.hasReachedSite = true;
    if (isKnown || isCounted) return;

    if (!isChosen(reason)) this.gaps.add(reason ?? 'error', () => url);
    else if (status !== null && row.target && !isTarget(lastUrl ?? '', row.target, row.url))
      this.gaps.add('target-not-reached', () => url);
  }

  /** `null` also for a crawl. */
  whyInconclusive(): string | null {
    if (this.seen === 0 && this.firstUnseen) {
      const { url, reason, lastStatus } = this.firstUnseen;
      const why = reason === 'http-error' ? `Its status is ${lastStatus}.` : reasonSentence(reason);
      const remedy = reason === 'robots' ? ' If the site is yours, use --ignore-robots.' : '';
      const logIn =
        lastStatus === 401 || lastStatus === 403
          ? ' If it needs a log-in, send one with --header, or use --login.'
          : '';
      return `No row of the list has a verdict. The first is ${url}. ${why}${remedy}${logIn}`;
    }
    const isMuch = isMuchOf(this.unsureSiteRows, this.siteRows) || isMostOf(this.unsureSiteRows, this.siteRows);
    return isMuch || (this.unsureSiteRows > 0 && !this.hasReachedSite)
      ? `${grouped(this.unsureSiteRows)} of the ${grouped(this.siteRows)} rows on the site gave no clear answer.`
      : null;
  }
}
