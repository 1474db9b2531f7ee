import { type Link, LONGEST_URL } from './link.ts';

/** Enough of a huge URL to see that it is too long, and which it was. */
const KEPT_URL_LENGTH = LONGEST_URL + 192;

export const keptUrl = (url: string): string => (url.length > KEPT_URL_LENGTH ? url.slice(0, KEPT_URL_LENGTH) : url);

/** A huge fragment is not checked. */
export const keptFragment = (fragment: string): string => (fragment.length > LONGEST_URL ? '' : fragment);

/** A page's links in columns, with a line of each text for each link. Joined strings are far cheaper to store. */
export interface LinkList {
  urls: string;
  texts: string;
  /** Absent if no link has one. */
  fragments?: string;
  lines: number[];
  /** The positions of links that were written with a password. */
  logins?: number[];
  /** The positions of links that the page loads. */
  loads?: number[];
  /** The positions of `nofollow` links. */
  nofollows?: number[];
  /** The positions and fragments of links that may lead to routes. */
  routes?: [number, string][];
}

export function toLinkList(links: Link[]): LinkList {
  const urls: string[] = [];
  const texts: string[] = [];
  const fragments: string[] = [];
  const list: LinkList = { urls: '', texts: '', lines: [] };
  let hasFragment = false;
  for (const { url, text, fragment, line, hadLogin, isLoaded, nofollow, route } of links) {
    if (hadLogin) {
      list.logins ??= [];
      list.logins.push(list.lines.length);
    }
    if (isLoaded) {
      list.loads ??= [];
      list.loads.push(list.lines.length);
    }
    if (nofollow) {
      list.nofollows ??= [];
      list.nofollows.push(list.lines.length);
    }
    if (route) {
      list.routes ??= [];
      list.routes.push([list.lines.length, route]);
    }
    urls.push(keptUrl(url));
    texts.push(text.includes('\n') ? text.replaceAll('\n', ' ') : text);
    fragments.push(keptFragment(fragment));
    list.lines.push(line);
    hasFragment ||= fragment !== '';
  }
  list.urls = urls.join('\n');
  list.texts = texts.join('\n');
  if (hasFragment) list.fragments = fragments.join('\n');
  return list;
}
