import type { UrlRow } from '../format/row-format.ts';
import { lookAgain, type SecondLookOptions } from '../local/second-look.ts';
import { MOST_REDIRECTS } from '../model/visit.ts';
import { faultName } from '../report/wording.ts';
import { isPermanent } from '../rules/advice/moved-link.ts';
import type { Addresses } from './addresses.ts';
import type { CrawledSite, SitePage } from './crawled-site.ts';

/** A redirect that names the live host, or a refresh, leads to a URL that is only known once the first has answered. */
const ROUNDS = 3;

/** Where a visitor gets on the new site, from an old URL. */
export interface Way {
  /** `dead` is also a page for missing URLs, and `unknown` the lack of a verdict. */
  end: 'answer' | 'dead' | 'unknown';
  /** The URL at which it ends. */
  url: string;
  row?: UrlRow;
  page?: SitePage;
  isRedirected: boolean;
  /** The status of the first redirect that is not for good. */
  temporary?: number;
  /** Why it is `dead` or `unknown`. */
  fault?: string;
}

/** Follows the old site's URLs through the new one. */
export class Ways {
  constructor(
    private readonly site: CrawledSite,
    private readonly addresses: Addresses,
  ) {}

  startOf(old: string): string {
    return this.addresses.onNewSite(old);
  }

  from(old: string): Way {
    const { site, addresses } = this;
    const way: Way = { end: 'unknown', url: this.startOf(old), isRedirected: false };
    for (let hops = 0; hops <= MOST_REDIRECTS; hops++) {
      const [row, page] = [site.rows.get(way.url), site.pages.get(way.url)];
      const next = row?.outcome === 'redirect' ? row.redirectsTo : page?.refreshesTo;
      if (!row) return { ...way, fault: 'Not asked' };
      if (row.suspected && !next) return { ...way, row, end: 'dead', fault: 'A page for missing URLs' };
      if (!next && row.outcome === 'ok') return { ...way, row, page, end: 'answer' };
      if (!next) return { ...way, row, end: row.outcome === 'dead' ? 'dead' : 'unknown', fault: faultName(row) };
      // Staging may redirect to the address that it will have.
      const url = addresses.isOnOldHost(next) ? addresses.onNewSite(next) : next;
      if (url === way.url) return { ...way, row, fault: 'Redirects to the old host' };
      if (!page && !isPermanent(row.status)) way.temporary ??= row.status ?? undefined;
      Object.assign(way, { url, isRedirected: true });
    }
    return { ...way, end: 'dead', fault: 'Redirect loop' };
  }

  /**
   * Asks the new site for each old URL that its crawl did not find alive. `read` is called after each round, and
   * `conclude` while all that was answered is still stored, with the reason if the site could not be seen.
   */
  async ask<Result>(
    olds: string[],
    options: SecondLookOptions,
    read: () => Promise<void>,
    conclude: (why?: string) => Promise<Result>,
  ): Promise<Result> {
    const asked = new Set<string>();
    const { exclude = [] } = { ...this.site.report.settings, ...options } as SecondLookOptions;
    const settings = { ...options, exclude: [...exclude, ...this.addresses.oldHostPatterns] };
    const round = async (number: number, why?: string): Promise<Result> => {
      const open = olds.map((old) => this.from(old)).filter(({ end, url }) => end !== 'answer' && !asked.has(url));
      const urls = [...new Set(open.map(({ url }) => url))];
      if (why || urls.length === 0 || number === ROUNDS) return conclude(why);
      for (const url of urls) asked.add(url);
      return lookAgain(this.site.stored, { urls }, settings, async ({ seen, whyInconclusive }) => {
        if (seen) await this.site.add(seen.folder).then(read);
        for (const [url, row] of this.site.rows) if (row.outcome !== 'skipped') asked.add(url);
        return round(number + 1, whyInconclusive);
      });
    };
    return round(0);
  }
}
