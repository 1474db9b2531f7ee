import { NO_URL } from '../../model/url-number.ts';
import { isSignOnUrl } from '../../url/log-in-url.ts';
import { isErrorPageUrl, isHomeUrl } from '../../url/page-name.ts';
import { originOf, pathOf } from '../../url/url-parts.ts';
import type { CrawlState } from '../crawl-state.ts';
import { isOfferedAt, placeOf } from './addresses.ts';
import { controlsOf, hasSign, type Shown, saysGone } from './probes.ts';

const pageOf = (url: string): string => originOf(url) + pathOf(url);

/** Whether another site answers for this very URL as it does for one that can't exist. */
function isRottenHop(crawl: CrawlState, number: number, end: number): boolean {
  const { urls, controlled } = crawl;
  const own = controlled.otherSites.shown.get(number);
  if (!own) return false;
  const [url, last] = [urls.url(number), urls.url(end)];
  if (own.target !== undefined && isOfferedAt(url, own.target)) return true;
  const { sign } = controlled.otherSites.shown.get(end) ?? {};
  if (urls.outcome(end) !== 'ok' || urls.kind(end) !== 'html' || !hasSign(crawl, number)) return false;
  // Some parking services answer for the home page alone.
  if (sign === 'parked' && isHomeUrl(url)) return true;
  const isGone = saysGone(sign) || isErrorPageUrl(last);
  if (sign === 'gate' || (!isGone && isSignOnUrl(last))) return false;

  // An error page may be told what was asked for. Any other page that is told may lead on to it.
  const place = isGone ? pageOf : placeOf;
  const isAlike = ({ target, sign: shows, look }: Shown): boolean =>
    own.target === undefined
      ? shows === sign && (look === own.look || sign === 'parked')
      : target !== undefined &&
        [own.target, ...(own.target.includes('#') ? [] : [last])].map(place).includes(place(target));
  const controls = controlsOf(controlled.otherSites, url);
  return controls.length > 0 && controls.every(isAlike);
}

/** Whether a URL ends on another site's parked domain, its page for missing URLs, or where every path there ends. */
export function endsInRot(crawl: CrawlState, number: number): boolean {
  const { urls, controlled } = crawl;
  const end = controlled.otherSites.shown.size === 0 ? NO_URL : urls.end(number);
  if (end === NO_URL || urls.outcome(end) === 'dead') return false;
  return urls.chain(number).some((hop) => isRottenHop(crawl, hop, end));
}
