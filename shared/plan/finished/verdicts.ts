import { isOverload } from '../../model/answer.ts';
import type { Reason } from '../../model/reason.ts';
import { isMuchOf } from '../../model/shares.ts';
import { NO_URL } from '../../model/url-number.ts';
import { type Outcome, type Verdict, verdictOf } from '../../model/verdict.ts';
import type { CrawlSpec } from '../../settings/spec.ts';
import type { Subject } from '../../settings/subject.ts';
import { NameColumn } from '../../tables/name-column.ts';
import { isLogInUrl, isPasswordPageUrl } from '../../url/log-in-url.ts';
import { originOf } from '../../url/url-parts.ts';
import type { CrawlState } from '../crawl-state.ts';
import { isMarkedMissing } from '../marked-missing.ts';
import { isRedirectEnd, leadsToLogIn, shownAt } from '../shown-pages.ts';
import { FLAG } from '../url-table.ts';

const ENDLESS: Verdict = { outcome: 'dead', reason: 'redirect-loop' };
const STAND_INS: (Reason | null)[] = ['logged-out', 'maintenance', 'same-page'];

/** Gathers what the whole crawl knows of each URL, for its final verdict. */
export class Verdicts {
  private readonly outcomes = new NameColumn<Outcome>();
  private readonly reasons = new NameColumn<Reason>();
  private isOverloadWidespread = false;

  constructor(
    private readonly crawl: CrawlState,
    private readonly spec: CrawlSpec,
    private readonly subject: Subject,
  ) {
    const { urls } = crawl;
    let [requested, overloaded] = [0, 0];
    for (let number = 0; number < urls.size; number++) {
      if (!urls.has(number, FLAG.site) || (urls.outcome(number) ?? 'skipped') === 'skipped') continue;
      requested++;
      if (this.answersOverload(urls.end(number))) overloaded++;
    }
    this.isOverloadWidespread = isMuchOf(overloaded, requested);
    for (let number = 0; number < urls.size; number++) {
      const { outcome, reason } = this.judge(number);
      this.outcomes.set(number, outcome);
      this.reasons.set(number, reason);
    }
  }

  outcome(number: number): Outcome {
    return this.outcomes.get(number) ?? 'skipped';
  }

  reason(number: number): Reason | null {
    return this.reasons.get(number);
  }

  /** Whether the URL led to a page that is not its own. */
  showsAnotherPage(number: number): boolean {
    return STAND_INS.includes(this.reason(number));
  }

  private judge(number: number): Verdict {
    const { urls, stop } = this.crawl;
    const own = urls.outcome(number);
    if (own === null) {
      const isTooDeep = urls.depth.get(number) > (this.spec.settings.maxDepth ?? Number.POSITIVE_INFINITY);
      return verdictOf({ cause: isTooDeep ? 'max-depth' : (stop ?? 'max-urls') });
    }
    if (isMarkedMissing(urls, number)) return verdictOf({ cause: 'marked-missing' });
    const end = urls.end(number);
    const isEndless = end === NO_URL || urls.reason(end) === 'too-many-redirects';
    return verdictOf({
      cause: urls.reason(number),
      status: urls.status.get(number),
      standing: urls.has(number, FLAG.site) ? 'site' : 'other-site',
      doubt: this.standInAt(number) ?? (own === 'unsure' ? urls.reason(number) : this.doubtOfFault(number)),
      isRedirect: own === 'redirect',
      end: end === number ? undefined : isEndless ? ENDLESS : this.judge(end),
    });
  }

  private standInAt(number: number): Reason | null {
    const { urls, controlled } = this.crawl;
    if (urls.has(number, FLAG.replaced)) return 'same-page';
    if ((this.spec.loggedIn || urls.has(number, FLAG.start)) && leadsToLogIn(urls, number)) return 'logged-out';
    if (controlled.standIns.size === 0) return null;
    const parent = urls.parent.get(number);
    // Where a redirect leads, a stand-in is at its own address. It may be gone by now.
    const isOwnAddress = isRedirectEnd(urls, number);
    if (isOwnAddress && urls.outcome(number) !== 'dead') return null;
    const reason = controlled.standIns.get(shownAt(urls, isOwnAddress ? parent : number)) ?? null;
    const isForm = reason === 'logged-out' && (isLogInUrl(urls.url(number)) || isPasswordPageUrl(urls.url(number)));
    return isForm && !urls.has(number, FLAG.start) ? null : reason;
  }

  private doubtOfFault(number: number): Reason | null {
    const { urls } = this.crawl;
    if (urls.outcome(number) !== 'dead' || !urls.has(number, FLAG.site)) return null;
    // A cache can keep the controls up in front of a dead server.
    if (this.isOverloadWidespread && this.answersOverload(number)) return 'overloaded';
    // A check has no start page to show that the site is there. A row that found no server needs another origin's answer.
    const isUnreached = !this.subject.isCrawled && urls.status.get(number) === 0;
    const answering = this.crawl.site?.origins ?? [];
    const isProved = (): boolean => answering.length > 0 && !answering.includes(originOf(urls.url(number)));
    return isUnreached && !isProved() ? urls.reason(number) : null;
  }

  private answersOverload(number: number): boolean {
    return isOverload(this.crawl.urls.status.get(number)) && this.crawl.urls.has(number, FLAG.site);
  }
}
