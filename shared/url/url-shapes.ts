import { unescape as percentDecode } from 'node:querystring';
import { type Kind, kindByName } from '../model/kind.ts';
import { isCalendarWord } from './calendar-words.ts';
import { originOf, pathOf, queryOf, targetOf } from './url-parts.ts';

/** How many of a path's names, and of a query's pairs, may be there a second time. */
const MOST_REPEATS = { inTree: 4, names: 6, pairs: 3 };
const ESCAPED_AGAIN = /%(?:25){5}|(?:amp;){5}/;

/** The value of a parameter that is named like a session, or ASP.NET's in a path. */
const SESSION_ID =
  /(?<=[;?&](?:sid|oscsid|zenid|cfid|cftoken|aspsessionid\w*|(?:j|php)?sess(?:ion)?[-_]?(?:id|key|token)?)=)[^;?&/]+|(?<=\/\(S\()\w+/gi;
const RANDOM_VALUE =
  /(?<==)(?=[^;&/]*(?<!%|%[\da-f])\d)(?:(?=[^;&/]*[a-z])[\w%.+-]{8,}|[\d.]{10,})|(?<=\/)[\da-f-]{24,}(?=\/)|(?<=[?&])\d{10,}$/gi;
const CURSOR = /(?:cursor|after|before|since|until|next|page|continu|marker|start|from|offset)\w*[=/]\*/i;
const DATE = /(?<!\d)((?:1[6-9]|2\d)\d\d)(?:[-/_.](?:0?[1-9]|1[0-2]|W\d\d?)(?!\d)|(?:0[1-9]|1[0-2])[0-3]\d(?!\d))/;
const CALENDAR =
  /[?&](?:y|yr|year|mo|month|day|date|week)=-?\d|\b(?:cal|calendar|kalender)\b.*\d|\b(?:agenda|events)\b.*\b(?:19|20)\d\d\b/i;
const EXPORT =
  /(?<![a-z])(?:export|print(?:able|er|view)?|feeds?|rss2?|atom|ical(?:endar)?|ics|vcs)(?![a-z])|=(?:pdf|csv)\b/i;
const FILTER = /(?<![a-z])(?:sort|order)(?:by)?(?![a-z])|filter|facet|\/(?:any|all)\/(?:.*\/)?(?:any|all)\b/i;

const repeatsIn = (parts: string[] | null): number => (parts ? parts.length - new Set(parts).size : 0);

/** Whether a URL repeats more than honest ones do. A relative link that every path answers grows like this. */
export function isRepetitive(url: string): boolean {
  const [segments, query] = [pathOf(url).split('/'), queryOf(url)];
  // Map tiles and hashed folders honestly repeat numbers.
  const names = segments.length > MOST_REPEATS.names ? segments.filter((name) => /\D/.test(name)) : null;
  if (repeatsIn(names) > MOST_REPEATS.names) return true;
  return query !== '' && (repeatsIn(query.match(/[^?&]+/g)) > MOST_REPEATS.pairs || ESCAPED_AGAIN.test(query));
}

/** Deeper than this, a path that repeats its names is more likely a loop than a tree. */
export function isShallow(url: string): boolean {
  return repeatsIn(pathOf(url).match(/[^/]+/g)) <= MOST_REPEATS.inTree;
}

/** The URL without its query. */
export function addressOf(url: string): string {
  return originOf(url) + pathOf(url);
}

/** Blanks the values that look random or are named like a session. Only the pages can tell whether they matter. */
export function maskTokens(url: string): string {
  return (/[=(]/.test(url) ? url.replace(SESSION_ID, '*') : url).replace(RANDOM_VALUE, '*');
}

/** Empty if it has none. */
export function sessionIdIn(url: string): string {
  return url.match(SESSION_ID)?.join('') ?? '';
}

/** Whether a masked URL's token is named like a place in a list. */
export function hasCursor(masked: string): boolean {
  return CURSOR.test(masked);
}

export function maskDigits(url: string): string {
  return url.replace(/-?\d+/g, '0');
}

/** Blanks the numbers, and the names of months and days. */
export function maskDates(url: string): string {
  return maskDigits(url).replace(/[a-z]+/gi, (word) => (isCalendarWord(word.toLowerCase()) ? '0' : word));
}

export function isDateLike(url: string): boolean {
  const target = targetOf(url);
  return DATE.test(target) || CALENDAR.test(target) || (target.includes('%2') && DATE.test(percentDecode(target)));
}

export function yearIn(url: string): number | null {
  const target = targetOf(url);
  const year = (DATE.exec(target) ?? /[?&](?:y|yr|year)=(\d{4})/i.exec(target))?.[1];
  return year === undefined ? null : Number(year);
}

/** The words and numbers of the path and query. A number stands with the word before it, as in `page 2`. */
export function termsOf(url: string): string[] {
  let label = '';
  const terms = percentDecode(targetOf(url)).toLowerCase();
  return (terms.match(/[\p{L}\p{N}]+/gu) ?? []).map((term) => {
    if (/^\d+$/.test(term)) return `${label} ${term}`;
    label = term;
    return term;
  });
}

/** The kind of file that the path names, or else a value in the query does. `null` for what may be a page. */
export function fileKindOf(url: string): Kind | null {
  const names = [pathOf(url).split(';', 1)[0] as string, ...queryOf(url).split('&')];
  const kind = names.map((name) => (name.includes('.') ? kindByName(name) : null)).find(Boolean);
  return kind && kind !== 'html' ? kind : null;
}

/** A calendar file, a print view or a feed says again what its page says. */
export function looksLikeExport(url: string): boolean {
  return EXPORT.test(targetOf(url));
}

export function looksLikeFilter(url: string): boolean {
  return FILTER.test(pathOf(url));
}
