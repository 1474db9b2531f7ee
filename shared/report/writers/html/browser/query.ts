import { defused } from '../site-text.ts';
import { readable, withoutOrigin } from '../url-link.ts';

export const ORIGIN = document.body.dataset.origin ?? '';

/** A page's URL comes up once for each of its problems. */
const searchables = new Map<string, string>();

/** A file that was named on a Mac may spell "é" as two characters. */
const folded = (text: string): string => text.toLowerCase().normalize();

/** What a row shows of a text. A URL is found both as it is shown and as it is copied from an address bar. */
function searchable(text: string): string {
  let found = searchables.get(text);
  if (found === undefined) {
    const written = withoutOrigin(text, ORIGIN);
    found = folded([...new Set([written, readable(written), defused(written)])].join('\n'));
    searchables.set(text, found);
  }
  return found;
}

export const searchText = (texts: string[]): string => texts.map(searchable).join('\n');

/** Rows leave the site's origin off, so a pasted URL loses it too, with or without its scheme. */
export function termsOf(query: string): string[] {
  const host = ORIGIN.replace(/^\w+:\/\//, '');
  const terms = folded(query).split(/\s+/).filter(Boolean);
  return terms.map((term) => withoutOrigin(withoutOrigin(term, ORIGIN), host));
}
