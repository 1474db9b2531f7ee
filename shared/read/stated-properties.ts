import { excerpt } from './excerpt.ts';

const LONGEST_TITLE = 300;
/** BCP 47's shape, though some programs write `_`. */
const LANGUAGE_TAG = /^[a-z]{2,3}(-[a-z\d]{1,8}){0,8}$/i;
/** "No linguistic content" and "undetermined". */
const NO_LANGUAGE = /^(zxx|und)\b/i;
/** Programs that have no date write the start of their epoch: 1601, 1900, 1904 or 1970. */
const EARLIEST = Date.UTC(1971, 0);

export const statedTitle = (text = ''): string | null => excerpt(text, LONGEST_TITLE) || null;

export function statedLanguage(text = ''): string | null {
  const tag = excerpt(text, 100).replaceAll('_', '-');
  return LANGUAGE_TAG.test(tag) && !NO_LANGUAGE.test(tag) ? tag : null;
}

export const statedCount = (text = ''): number | null => (/^\s*[1-9]\d{0,8}\s*$/.test(text) ? Number(text) : null);

export const statedTime = (milliseconds: number): string | null =>
  milliseconds >= EARLIEST && milliseconds < Date.UTC(10_000, 0) ? new Date(milliseconds).toISOString() : null;

/** From ISO 8601. A time without a zone counts as UTC, so that a row is the same on every machine. */
export function statedDate(text = ''): string | null {
  const [, date, zone = 'Z'] = /^(\d{4}(?:-\d\d){0,2}(?:T[\d:.]+)?)(Z|[+-]\d\d:\d\d)?$/.exec(text.trim()) ?? [];
  return date ? statedTime(Date.parse(date.includes('T') ? date + zone : date)) : null;
}
