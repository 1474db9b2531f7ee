import { isOverload } from '../model/answer.ts';
import type { Reason } from '../model/reason.ts';
import { MOST_REDIRECTS, type Outcome } from '../model/visit.ts';
import type { CrawlState } from '../plan/crawl-state.ts';
import { FLAG, NO_URL } from '../plan/url-table.ts';
import type { CrawlSpec } from '../settings/spec.ts';
import { unprovedFaults } from './unproved-faults.ts';

/** So many of the site's URLs that their trouble is the site's. */
export const isMuchOf = (some: number, all: number): boolean => some >= 10 && 10 * some > all;

/** Each URL's final outcome: what it answered, joined with where its redirects end and with the limits. */
export class Verdicts {
  private readonly maxDepth: number;
  private readonly isOverloadWidespread: boolean;
  private readonly loggedIn: boolean;
  private readonly isUnproved: (number: number) => boolean;

  constructor(
    private readonly crawl: CrawlState,
    spec: CrawlSpec,
  ) {
    this.loggedIn = spec.loggedIn;
    this.isUnproved = spec.list ? unprovedFaults(crawl.urls) : () => false;
    this.maxDepth = spec.settings.maxDepth ?? Number.POSITIVE_INFINITY;
    this.isOverloadWidespread = this.judgeOverload();
  }

  outcome(number: number): Outcome {
    if (this.showsAnotherPage(number)) return 'unsure';
    if (this.isOverloaded(number) || this.isUnproved(number)) return 'unsure';
    const own = this.crawl.urls.outcome(number) ?? 'skipped';
    return own === 'redirect' && this.deathOfChain(number) ? 'dead' : own;
  }

  reason(number: number): Reason | null {
    if (this.showsAnotherPage(number)) return this.isLoggedOut(number) ? 'logged-out' : 'maintenance';
    if (this.isOverloaded(number)) return 'overloaded';
    const { urls, stop } = this.crawl;
    const own = urls.outcome(number);
    if (own === null) return urls.depth.get(number) > this.maxDepth ? 'max-depth' : (stop ?? 'max-urls');
    return (own === 'redirect' && this.deathOfChain(number)) || urls.reason(number);
  }

  /** The URL where its redirects end, which may be itself; `NO_URL` if they never do. */
  end(number: number): number {
    let end = number;
    for (let hops = 0; hops <= MOST_REDIRECTS; hops++) {
      const next = this.crawl.urls.redirectsTo(end);
      if (next === NO_URL) return end;
      end = next;
    }
    return NO_URL;
  }

  /** The URL, then each that it redirects to. */
  hops(number: number): number[] {
    const { urls } = this.crawl;
    const hops = [number];
    for (let next = urls.redirectsTo(number); next !== NO_URL; next = urls.redirectsTo(next)) {
      if (hops.includes(next) || hops.push(next) > MOST_REDIRECTS) break;
    }
    return hops;
  }

  /** Whether the URL led to a log-in form or a holding page, and not to its own. */
  showsAnotherPage(number: number): boolean {
    return this.isLoggedOut(number) || this.crawl.holding.hides(this.crawl.urls, number);
  }

  private isLoggedOut(number: number): boolean {
    if (!this.loggedIn) return false;
    const { urls, logIn, endedLoggedOut } = this.crawl;
    return logIn.leadsToLogIn(urls, number) || logIn.showsLogIn(urls, number, endedLoggedOut);
  }

  /** A cache can keep a canary up in front of a dead server, so even a lasting 502 may be no verdict. */
  private isOverloaded(number: number): boolean {
    return this.isOverloadWidespread && this.answersOverload(number) && this.crawl.urls.outcome(number) === 'dead';
  }

  private answersOverload(number: number): boolean {
    return isOverload(this.crawl.urls.status.get(number)) && this.crawl.urls.has(number, FLAG.site);
  }

  private judgeOverload(): boolean {
    const { urls } = this.crawl;
    let [requested, overloaded] = [0, 0];
    for (let number = 0; number < urls.size; number++) {
      if (!urls.has(number, FLAG.site) || (urls.outcome(number) ?? 'skipped') === 'skipped') continue;
      requested++;
      if (this.answersOverload(this.end(number))) overloaded++;
    }
    return isMuchOf(overloaded, requested);
  }

  private deathOfChain(number: number): Reason | null {
    const { urls } = this.crawl;
    const end = this.end(number);
    if (end === NO_URL || urls.reason(end) === 'too-many-redirects') return 'redirect-loop';
    return urls.outcome(end) === 'dead' && !this.isOverloaded(end) && !this.isUnproved(end) ? 'redirect-to-dead' : null;
  }
}
