import { isDescriptive, recallsPath } from '../../url/name-words.ts';
import { isErrorPageUrl, isHomeUrl, loosePath, PROBE_NAME, withPageParameter } from '../../url/page-name.ts';
import { withoutHash } from '../../url/route.ts';
import { hostOf, originOf, pathOf, targetOf, withoutWww } from '../../url/url-parts.ts';

const PAGE_ENDING = /\.(?:s?html?|php|aspx?|jsp|cfm)$/i;
/** Under any other name, a site may be one person's or thing's page that ignores what follows. */
const SECTION =
  /^(?:blog|news|articles|posts|events|shop|store|products|catalog|jobs|careers|help|support|docs|forums?)$/;
const TRACKING = /^(?:utm_\w+|sid|\w*sess\w*)$/i;
/** Where brokers offer a domain that was sent to them. Most turn robots away, so the address must tell. */
const SALE_PAGE =
  /^(?:hugedomains\.com\/domain_profile|(?:afternic|godaddy)\.com\/forsale\/|forsale\.(?:godaddy|dynadot)\.com\/|dan\.com\/buy-domain\/|sedo\.com\/search\/details|(?:atom|brandbucket)\.com\/names?\/)/;

const siteOf = (url: string): string => withoutWww(hostOf(url));
const namesIn = (url: string): string[] => loosePath(withoutHash(url)).split('/').slice(1);

/**
 * A URL that can't exist, in the folder of one that may. A folder's own URL lies in its parent. Many sites find a page
 * by a number and ignore what follows, so the made-up name takes the place of the first name with a digit.
 */
export function probeBeside(url: string): { folder: string; url: string } {
  const [origin, path] = [originOf(url), pathOf(url)];
  const byParameter = withPageParameter(url, PROBE_NAME);
  if (byParameter) return { folder: `${origin}${path}?`, url: byParameter };
  const names = path.split('/').filter(Boolean);
  const above = names.slice(0, Math.max(0, namesIn(url).length - 1));
  const numbered = above.findIndex((name) => /\d/.test(name));
  const folder = [origin, ...(numbered < 0 ? above : above.slice(0, numbered)), ''].join('/');
  const ending = path.endsWith('/') && path !== '/' ? '/' : (PAGE_ENDING.exec(path)?.[0] ?? '');
  return { folder, url: folder + PROBE_NAME + ending };
}

/** Whether a redirect passes the page's name on, as one to https, to a new host or to a new folder does. */
export function keepsName(url: string, target: string): boolean {
  if (withPageParameter(url, '') !== null) return targetOf(url) === targetOf(target);
  const name = namesIn(url).at(-1);
  return name === undefined ? isHomeUrl(target) : namesIn(target).includes(name);
}

/** Whether a site may send every missing URL there. A gate before all pages never redirects for good. */
export function isCatchAll(url: string, target: string, isForGood: boolean): boolean {
  const [from, to] = [namesIn(url), namesIn(target)];
  if (isHomeUrl(withoutHash(target)) || isErrorPageUrl(withoutHash(target))) return true;
  if (siteOf(url) === siteOf(target)) return to[0] === from[0] && SECTION.test(to.join('/'));
  return isForGood && !to.some((name) => from.includes(name));
}

/** Whether a site sends a URL that says what its page is about to one of its own that has nothing of that. */
export const leadsAstray = (url: string, target: string): boolean =>
  siteOf(url) === siteOf(target) && isDescriptive(url) && !recallsPath(target, url);

/** Where a redirect leads, less what only counts visitors. */
export function placeOf(target: string): string {
  const url = new URL(target);
  for (const name of [...url.searchParams.keys()]) if (TRACKING.test(name)) url.searchParams.delete(name);
  url.pathname = url.pathname.replace(/;jsessionid=.*/i, '');
  return url.href;
}

/** Whether a domain sends its visitors to a broker who offers that very domain. */
export function isOfferedAt(url: string, target: string): boolean {
  const [name = ''] = siteOf(url).split('.');
  const isNamed = targetOf(target).toLowerCase().includes(name);
  return isNamed && siteOf(url) !== siteOf(target) && SALE_PAGE.test(siteOf(target) + targetOf(target));
}
