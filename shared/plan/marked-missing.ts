import { NO_URL } from '../model/url-number.ts';
import { verdictOf } from '../model/verdict.ts';
import type { Visit } from '../model/visit.ts';
import { leadsToLogIn } from './shown-pages.ts';
import { SAID, type UrlTable } from './url-table.ts';

// A wiki answers 200 for a page that does not exist, so only the mark on a link tells. The URL is requested all the
// same, since a cached page may still mark one that has been written since.

const isSaidMissing = (urls: UrlTable, number: number): boolean =>
  urls.said.has(number, SAID.missing) && !urls.said.has(number, SAID.present);

/** The visit without the form or notice that stands in a missing page's place. */
export function unlessMissing(urls: UrlTable, number: number, visit: Visit): Visit {
  const { url, page, status, bytes, milliseconds } = visit;
  if (page?.namesItself && page.software && page.sign !== 'missing') urls.said.mark(number, SAID.present);
  if (!page || !isSaidMissing(urls, number)) return visit;
  return { url, ...verdictOf({ cause: 'marked-missing' }), status, kind: null, bytes, milliseconds, redirectsTo: null };
}

/** At the end of the crawl: whether a link marks it as missing, and no answer says otherwise. */
export function isMarkedMissing(urls: UrlTable, number: number): boolean {
  if (!isSaidMissing(urls, number) || urls.reason(number) === 'excluded') return false;
  const end = urls.end(number);
  if (end === number) return urls.outcome(number) !== 'ok' || urls.kind(number) === 'html';
  return end === NO_URL || urls.outcome(end) === 'dead' || leadsToLogIn(urls, number);
}
