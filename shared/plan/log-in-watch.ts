import { MOST_REDIRECTS, type Visit } from '../model/visit.ts';
import { Column } from '../tables/column.ts';
import { isBesideLogInUrl, isLogInUrl, isPasswordPageUrl, isSignOnUrl } from '../url/log-in-url.ts';
import { pathOf } from '../url/url-parts.ts';
import { FLAG, NO_URL, type UrlTable } from './url-table.ts';

/** A start page with a password field that leads to this many pages is a home page, not a barrier. */
const PAGES_OF_AN_OPEN_SITE = { any: 10, ofItsOwn: 2 };

const namesLogIn = (url: string, isSite: boolean): boolean => (isSite ? isLogInUrl(url) : isSignOnUrl(url));
const isStray = (url: string): boolean => !isLogInUrl(url) && !isPasswordPageUrl(url);
const withoutSlash = (url: string): string => pathOf(url).replace(/\/$/, '');

/**
 * Watches a logged-in crawl for signs that the log-in has run out. One page may just want more rights, so a sign proves
 * nothing: pages that answered before it are asked for again at the end, as witnesses.
 */
export class LogInWatch {
  /** For each URL that showed a log-in form: the hash of its text. */
  private readonly forms = new Column(Int32Array);
  /** By that hash: how many URLs showed the form that are not named like a page with a password field. */
  private strayForms = new Map<number, number>();
  /** The ordinary pages that were read. */
  private pages = { count: 0, ofItsOwn: 0, first: NO_URL, last: NO_URL };
  /** The URLs that met a log-in, and for each the last ordinary page before it. */
  private readonly signs = new Column(Int32Array);
  private readonly pagesBefore = new Column(Int32Array);
  private hasCalledWitnesses = false;

  /** Call for each of the site's visits, once it is in the table. */
  saw(urls: UrlTable, number: number, { page, url }: Visit): void {
    if (page?.isLogInForm) {
      this.forms.set(number, page.shapeHash);
      if (isStray(url)) this.strayForms.set(page.shapeHash, (this.strayForms.get(page.shapeHash) ?? 0) + 1);
    } else if (page && !isLogInUrl(url)) {
      if (this.pages.count++ === 0) this.pages.first = number;
      if (!isBesideLogInUrl(url)) this.pages.ofItsOwn++;
      this.pages.last = number;
    }
    // A redirect to a form with an odd name is known for one only once the form is read.
    const parent = urls.parent.get(number);
    const suspect = page?.isLogInForm && this.leadsToLogIn(urls, parent) ? parent : number;
    if (!this.meetsLogIn(urls, suspect)) return;
    this.signs.push(suspect);
    this.pagesBefore.push(this.pages.last);
  }

  /** The URLs to ask for again when nothing else is left. It gives them once, and none without a sign. */
  callWitnesses(urls: UrlTable): string[] {
    if (this.hasCalledWitnesses) return [];
    this.hasCalledWitnesses = true;
    const signs = this.standingSigns(urls).filter((index) => this.pagesBefore.get(index) !== NO_URL);
    const [first, last] = [signs[0], signs.at(-1)];
    if (first === undefined || last === undefined) return [];
    // Any one of them may be open to all.
    const linking = urls.parent.get(this.signs.get(last));
    const numbers = new Set([this.pages.first, this.pagesBefore.get(first), this.pagesBefore.get(last), linking]);
    const isPage = (number: number): boolean => number >= 0 && urls.kind(number) === 'html' && !this.forms.get(number);
    return [...numbers].filter(isPage).map((number) => urls.url(number));
  }

  /** Whether a witness, with the redirects that followed, now meets the log-in. */
  isTurnedAway(visits: Visit[], isSite: (url: string) => boolean): boolean {
    const { url, page, status, reason } = visits.at(-1) as Visit;
    if (page?.isLogInForm) this.strayForms.set(page.shapeHash, Number.POSITIVE_INFINITY);
    if (page) return page.isLogInForm || isLogInUrl(url);
    const isToLogIn = ({ redirectsTo: to }: Visit): boolean => to !== null && namesLogIn(to, isSite(to));
    return status === 401 || reason === 'logged-out' || visits.some(isToLogIn);
  }

  /** Whether the start page itself met the log-in. */
  wasNeverLoggedIn(urls: UrlTable): boolean {
    const [first] = this.standingSigns(urls);
    if (first === undefined || this.pagesBefore.get(first) !== NO_URL) return false;
    // Some sites have a password field on their home page, or on every page.
    const isOpenSite =
      this.strayForms.size > 1 ||
      this.pages.count >= PAGES_OF_AN_OPEN_SITE.any ||
      this.pages.ofItsOwn >= PAGES_OF_AN_OPEN_SITE.ofItsOwn;
    return !this.forms.get(this.signs.get(first)) || !isOpenSite;
  }

  /** Whether one of the site's URLs is redirected to a log-in, as far as its redirects are known. */
  leadsToLogIn(urls: UrlTable, number: number): boolean {
    if (number < 0 || urls.redirectsTo(number) === NO_URL || !urls.has(number, FLAG.site)) return false;
    const url = urls.url(number);
    if (isLogInUrl(url)) return false;
    let end = number;
    let isNamed = false;
    let passesLogIn = false;
    for (let hops = 0; hops < MOST_REDIRECTS && urls.redirectsTo(end) !== NO_URL; hops++) {
      end = urls.redirectsTo(end);
      isNamed = namesLogIn(urls.url(end), urls.has(end, FLAG.site));
      passesLogIn ||= isNamed;
    }
    if (isNamed || (passesLogIn && (urls.outcome(end) !== 'ok' || !urls.has(end, FLAG.site)))) return true;
    return this.forms.get(end) !== 0 && !isPasswordPageUrl(url) && withoutSlash(url) !== withoutSlash(urls.url(end));
  }

  /** Whether a URL showed the log-in form in the place of its own page. */
  showsLogIn(urls: UrlTable, number: number, endedLoggedOut: boolean): boolean {
    const hash = this.forms.get(number);
    if (hash === 0 || isLogInUrl(urls.url(number))) return false;
    if (this.leadsToLogIn(urls, urls.parent.get(number))) return false;
    return (this.strayForms.get(hash) ?? 0) >= (endedLoggedOut ? 1 : 2);
  }

  private meetsLogIn(urls: UrlTable, number: number): boolean {
    if (urls.status.get(number) === 401 || urls.reason(number) === 'logged-out') return true;
    return this.leadsToLogIn(urls, number) || (this.forms.get(number) !== 0 && isStray(urls.url(number)));
  }

  /** The indexes of the signs, less the redirects that turned out only to pass through the log-in. */
  private standingSigns(urls: UrlTable): number[] {
    return [...Array(this.signs.length).keys()].filter((index) => this.meetsLogIn(urls, this.signs.get(index)));
  }
}
