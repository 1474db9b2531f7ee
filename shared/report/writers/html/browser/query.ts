import type { Term } from '../lists/narrowing.ts';
import { defused } from '../site-text.ts';
import { readable } from '../url-link.ts';

export const ORIGIN = document.body.dataset.origin ?? '';

const SCHEME = /^https?:\/\//i;
const HOST = ORIGIN.replace(SCHEME, '');

/** A page's URL comes up once for each of its problems. */
function remembered(make: (text: string) => string): (text: string) => string {
  const made = new Map<string, string>();
  return (text) => made.get(text) ?? (made.set(text, make(text)).get(text) as string);
}

/** A file that was named on a Mac may spell "é" as two characters, and few type a Persian word's non-joiner. */
const folded = (text: string): string => text.toLowerCase().normalize().replaceAll('\u200c', '');

/** What a row shows of a text. A URL is found both as it is shown and as it is encoded. */
const wordsOf = remembered((text) => {
  const written = text.replace(`${ORIGIN}/`, '/');
  return folded([...new Set([written, readable(written), defused(written)])].join('\n'));
});

/** A URL from its host on, or nothing for any other text. */
const addressOf = remembered((text) => (SCHEME.test(text) ? folded(readable(text.replace(SCHEME, ''))) : ''));

/** A URL, a path, or the site's host with a path. */
function urlIn(typed: string): string | undefined {
  const isOnHost = `${typed.toLowerCase()}/`.startsWith(`${HOST}/`);
  const url = typed.startsWith('/') ? ORIGIN + typed : isOnHost ? ORIGIN + typed.slice(HOST.length) : typed;
  return SCHEME.test(url) && URL.canParse(url) ? new URL(url).href : undefined;
}

/** That page with its fragments, or that folder with all in it. The root stands for the home page alone. */
function atUrl(url: string): Term {
  const wanted = addressOf(url);
  const isHome = wanted.indexOf('/') === wanted.length - 1;
  const stem = isHome ? wanted : wanted.replace(/\/$/, '');
  const mayFollow = isHome || /[?#]/.test(wanted) ? ['', '#'] : ['', '#', '/'];
  return (text) => {
    const address = addressOf(text);
    return address.startsWith(stem) && mayFollow.includes(address.charAt(stem.length));
  };
}

function termOf(typed: string, isLenient: boolean): Term {
  const [word, url] = [folded(typed), urlIn(typed)];
  if (url === undefined) return (text) => wordsOf(text).includes(word);
  if (!isLenient) return atUrl(url);
  if (SCHEME.test(typed)) return atUrl(url.replace(/#.*/s, ''));
  return typed.endsWith('/') ? atUrl(url) : (text) => addressOf(text).startsWith(addressOf(url));
}

export const namesUrl = (query: string): boolean => query.split(/\s+/).some(urlIn);

/** `isLenient` is for when nothing matched: a path may be half typed, and a pasted URL may end in a fragment. */
export const termsOf = (query: string, isLenient: boolean): Term[] =>
  query.split(/\s+/).flatMap((typed) => (typed === '' ? [] : termOf(typed, isLenient)));
