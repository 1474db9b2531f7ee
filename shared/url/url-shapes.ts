import { pathOf, queryOf, targetOf } from './url-parts.ts';

const MOST_SEGMENTS = 64;
const MOST_REPEATS = 6;
const MOST_PARAMETER_REPEATS = 4;

/** Names that frameworks use for sessions and for nothing else. */
const SESSION_ID = /[;?&](jsessionid|phpsessid|aspsessionid\w*|oscsid|zenid|cfid|cftoken)=[^;?&/]*|\/\(S\(\w+\)\)/gi;
const SESSION_LIKE = /(?<=[;?&](?:sid|sess|session|sess(?:ion)?[-_]?(?:id|key|token))=)[^;?&/]+/gi;
const RANDOM_VALUE = /(?<==)(?=[^;&/]*\d)(?:(?=[^;&/]*[a-z])[\w%.+-]{8,}|[\d.]{10,})|(?<=\/)[\da-f-]{24,}(?=\/)/gi;
const DATE = /(?<!\d)((?:1[6-9]|2\d)\d\d)(?:[-/_.](?:0?[1-9]|1[0-2])(?!\d)|(?:0[1-9]|1[0-2])[0-3]\d(?!\d))/;
const CALENDAR = /[?&](?:y|yr|year|m|mo|month|d|day|date|week)=-?\d|\b(?:cal|calendar|kalender|agenda|events)\b.*\d/i;

function mostOfOne(items: string[]): number {
  const counts = new Map<string, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return Math.max(0, ...counts.values());
}

/** A relative link that a page answers at any path, or a parameter that it appends again, grows like this. */
export function repeatsItself(url: string): boolean {
  const segments = pathOf(url).split('/');
  if (segments.length > MOST_SEGMENTS) return true;
  // Map tiles and hashed folders honestly repeat numbers.
  if (segments.length > MOST_REPEATS && mostOfOne(segments.filter((name) => /\D/.test(name))) > MOST_REPEATS)
    return true;
  const query = queryOf(url);
  if (query === '') return false;
  return (
    mostOfOne(
      query
        .slice(1)
        .split(/&(?:amp;)*/)
        .filter(Boolean),
    ) > MOST_PARAMETER_REPEATS || /%(25){5}|(amp;){5}/.test(query)
  );
}

export function withoutSessionId(url: string): string {
  return url.replace(SESSION_ID, '');
}

/** Blanks the values that look random or are named like a session. Only the pages can tell whether they matter. */
export function maskTokens(url: string): { masked: string; isNamedSession: boolean } {
  const unnamed = url.includes('=') ? url.replace(SESSION_LIKE, '*') : url;
  return { masked: unnamed.replace(RANDOM_VALUE, '*'), isNamedSession: unnamed !== url };
}

export function maskDigits(url: string): string {
  return url.replace(/-?\d+/g, '0');
}

export function isDateLike(url: string): boolean {
  const target = targetOf(url);
  return DATE.test(target) || CALENDAR.test(target);
}

export function yearIn(url: string): number | null {
  const target = targetOf(url);
  const year = (DATE.exec(target) ?? /[?&](?:y|yr|year)=(\d{4})/i.exec(target))?.[1];
  return year === undefined ? null : Number(year);
}
