import type { Reason } from '../model/reason.ts';
import { MOST_REDIRECTS, type Outcome } from '../model/visit.ts';
import type { CrawlState } from '../plan/crawl-state.ts';
import { NO_URL } from '../plan/url-table.ts';
import type { CrawlSpec } from '../settings/spec.ts';

/** Each URL's final outcome: what it answered, joined with where its redirects end and with the limits. */
export class Verdicts {
  private readonly maxDepth: number;

  constructor(
    private readonly crawl: CrawlState,
    spec: CrawlSpec,
  ) {
    this.maxDepth = spec.settings.maxDepth ?? Number.POSITIVE_INFINITY;
  }

  outcome(number: number): Outcome {
    const own = this.crawl.urls.outcome(number) ?? 'skipped';
    return own === 'redirect' && this.deathOfChain(number) ? 'dead' : own;
  }

  reason(number: number): Reason | null {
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

  private deathOfChain(number: number): Reason | null {
    const { urls } = this.crawl;
    const end = this.end(number);
    if (end === NO_URL || urls.reason(end) === 'too-many-redirects') return 'redirect-loop';
    return urls.outcome(end) === 'dead' ? 'redirect-to-dead' : null;
  }
}
