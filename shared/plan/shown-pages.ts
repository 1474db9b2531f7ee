import { unescape as percentDecode } from 'node:querystring';
import { NO_URL, ORPHAN } from '../model/url-number.ts';
import { MOST_REDIRECTS, type Visit } from '../model/visit.ts';
import { hash32 } from '../tables/fingerprint-set.ts';
import { isLogInUrl, isPasswordPageUrl, isSignOnUrl } from '../url/log-in-url.ts';
import { isNamedAsPage } from '../url/page-name.ts';
import { withoutHash } from '../url/route.ts';
import { hostOf, originOf, pathOf, queryOf, withoutWww } from '../url/url-parts.ts';
import { FLAG, SAID, type UrlTable } from './url-table.ts';

const TEMPORARY = [302, 303, 307];
const NAME_HASHES = 2 ** 20;
const LAST_NAME = /([^/]*?)(?:\/(?:index|default)?)?(\.\w{2,5})?$/;
const SCRIPT = /^\.(php|aspx?|jsp|cfm|cgi|pl|do)$/;

export const namesLogIn = (url: string, isSite: boolean): boolean => (isSite ? isLogInUrl(url) : isSignOnUrl(url));

/** A redirect that ends on no page is known by its target, less a query that only says where the visitor came from. */
function lookOfRedirect(url: string, target: string): number {
  return hash32(percentDecode(queryOf(target)).includes(pathOf(url)) ? originOf(target) + pathOf(target) : target) | 1;
}

/** The look of what a visitor gets for a URL, through its redirects. 0 if that is no page. */
export function shownAt(urls: UrlTable, number: number): number {
  const target = urls.redirectsTo(number);
  if (target === NO_URL) return urls.look.get(number);
  return urls.look.get(urls.end(number)) || lookOfRedirect(urls.url(number), urls.url(target));
}

/** The same for a URL that was asked for again. */
export function shownIn(visits: Visit[]): number {
  const { url, redirectsTo } = visits[0] as Visit;
  return visits.at(-1)?.page?.look ?? (redirectsTo ? lookOfRedirect(url, redirectsTo) : 0);
}

/** Whether a redirect is what first led to a URL, and ends there. */
export function isRedirectEnd(urls: UrlTable, number: number): boolean {
  return urls.redirectsTo(number) === NO_URL && urls.redirectsTo(urls.parent.get(number)) === number;
}

/** Whether one of the site's URLs is redirected to a log-in, as far as its redirects are known. */
export function leadsToLogIn(urls: UrlTable, number: number): boolean {
  if (number < 0 || urls.redirectsTo(number) === NO_URL || !urls.has(number, FLAG.site)) return false;
  const [url, end] = [urls.url(number), urls.end(number)];
  if (isLogInUrl(url)) return false;
  const isNamed = (hop: number): boolean => namesLogIn(urls.url(hop), urls.has(hop, FLAG.site));
  // A sign-on that still holds passes the visitor on to a page of the site.
  if (urls.outcome(end) !== 'ok' || !urls.has(end, FLAG.site)) return urls.chain(number).slice(1).some(isNamed);
  const isSlashAdded = pathOf(urls.url(end)) === `${pathOf(url)}/`;
  return isNamed(end) || (urls.sign.get(end) === 'log-in' && !isPasswordPageUrl(url) && !isSlashAdded);
}

/** Whether a URL shows a log-in form, and is not named like a page that has one. */
export function showsStrayForm(urls: UrlTable, number: number): boolean {
  if (urls.sign.get(number) !== 'log-in' || leadsToLogIn(urls, urls.parent.get(number))) return false;
  return !isLogInUrl(urls.url(number)) && !isPasswordPageUrl(urls.url(number));
}

/** A page may say that it is a copy or that nothing is there, and a redirect that it is for good. One to a linked page is a detour. */
export function mayBeStandIn(urls: UrlTable, number: number): boolean {
  if (urls.redirectsTo(number) === NO_URL)
    return urls.look.get(number) !== 0 && !['refresh', 'repeatable', 'missing'].includes(urls.sign.get(number) ?? '');
  const end = urls.end(number);
  const isOnSite = urls.has(number, FLAG.site) && urls.has(urls.redirectsTo(number), FLAG.site);
  return (
    isOnSite &&
    TEMPORARY.includes(urls.status.get(number)) &&
    (end === NO_URL || (urls.depth.get(end) > 0 && isRedirectEnd(urls, end)))
  );
}

/** `/v1/a` and `/v2/a/?b` have one name: copies keep theirs. A script's pages are named by their first parameter. */
function nameOf(urls: UrlTable, number: number): string {
  const url = urls.url(number);
  const [page, path] = [withoutHash(url), pathOf(withoutHash(url))];
  const [, name = '', ending = ''] = LAST_NAME.exec(path.slice(path.slice(0, -1).lastIndexOf('/'))) ?? [];
  const first = path === '/' || SCRIPT.test(ending) ? (queryOf(page).split('&', 1)[0] as string) : '';
  const isVariant = (): boolean =>
    /\/|%2f/i.test(first) || shownAt(urls, urls.find(originOf(url) + path)) === shownAt(urls, number);
  return `${name}${first === '' || isVariant() ? '' : first}${url.slice(page.length)}`.toLowerCase();
}

/** The looks that the counted URLs show under so many names. */
export function repeatedLooks(urls: UrlTable, least: number, isCounted: (number: number) => boolean): Set<number> {
  const keys = new Float64Array(urls.size);
  let length = 0;
  for (let number = 0; number < urls.size; number++) {
    const look = isCounted(number) ? shownAt(urls, number) : 0;
    if (look !== 0) keys[length++] = look * NAME_HASHES + (hash32(nameOf(urls, number)) % NAME_HASHES);
  }
  const lookOf = (key: number): number => Math.floor(key / NAME_HASHES);
  const looks = new Set<number>();
  let [last, names] = [Number.NaN, 0];
  for (const key of keys.subarray(0, length).sort()) {
    names = lookOf(key) === lookOf(last) ? names + Number(key !== last) : 1;
    if (names === least) looks.add(lookOf(key));
    last = key;
  }
  return looks;
}

/** The page on which a start URL leaves a visitor, after redirects and instant refreshes. */
export function entranceOf(urls: UrlTable, start: number): number {
  let page = urls.end(start);
  for (let hops = 0; hops < MOST_REDIRECTS && urls.refreshes.has(page); hops++)
    page = urls.end(urls.refreshes.get(page) as number);
  return page;
}

/** Whether links lead from the start to a page of its host that is not the entrance again, nor one `isBeside` it. */
export function opensOnPage(urls: UrlTable, entrance: number, isBeside: (url: string) => boolean): boolean {
  const host = withoutWww(hostOf(urls.url(entrance)));
  for (let number = 0; number < urls.size; number++) {
    if (!urls.has(number, FLAG.site) || urls.depth.get(number) === ORPHAN || urls.refreshes.has(number)) continue;
    const url = urls.url(number);
    // What a limit cut off may be such a page.
    const isPage = urls.outcome(number) === null ? isNamedAsPage(url) : urls.kind(number) === 'html';
    const isBarred = ['notice', 'locked', 'vacant'].includes(urls.sign.get(number) ?? '');
    if (!isPage || urls.look.get(number) === urls.look.get(entrance) || isBarred) continue;
    // A private wiki still shows its list of pages, with none on it.
    if (urls.said.has(number, SAID.generated)) continue;
    if (withoutWww(hostOf(url)) === host && !isBeside(url)) return true;
  }
  return false;
}
