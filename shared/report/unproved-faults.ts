import { FLAG, type UrlTable } from '../plan/url-table.ts';
import { originOf } from '../url/url-parts.ts';

const MANY_URLS = 10;

/**
 * A check has no start page to show that the site is there. So a URL of the site that found no server is not dead if its
 * origin answered at another time, nor if nothing of the site did and it has many URLs or all. Gives a test for such URLs.
 */
export function unprovedFaults(urls: UrlTable): (number: number) => boolean {
  const answering = new Set<string>();
  let [onSite, elsewhere] = [0, 0];
  for (let number = 0; number < urls.size; number++) {
    const hasAnswered = urls.status.get(number) !== 0;
    if (!urls.has(number, FLAG.site)) elsewhere += Number(hasAnswered);
    else if (hasAnswered) answering.add(originOf(urls.url(number)));
    else onSite++;
  }
  const isSiteUnseen = answering.size === 0 && (elsewhere === 0 || onSite >= MANY_URLS);
  return (number) => {
    if (urls.outcome(number) !== 'dead' || urls.status.get(number) !== 0 || !urls.has(number, FLAG.site)) return false;
    return isSiteUnseen || answering.has(originOf(urls.url(number)));
  };
}
