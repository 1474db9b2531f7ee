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
  dates?: string;
  lines: number[];
  /** The positions of links that were written with a password. */
  logins?: number[];
  /** The positions of links that the page loads. */
  loads?: number[];
  /** The positions of `nofollow` links. */
  nofollows?: number[];
  /** The positions of the file's own other names, and of links that are marked as missing. */
  aliases?: number[];
  missing?: number[];
  /** The positions of links that have `quotedFrom`, each with that of a link to there. */
  quotes?: [number, number][];
  /** The positions and fragments of links that may lead to routes. */
  routes?: [number, string][];
}

function quotesIn(links: Link[], positions: number[]): LinkList['quotes'] {
  const places = new Map(links.map(({ url }, position) => [url, position]));
  return positions.flatMap((position): [number, number][] => {
    const source = places.get(links[position]?.quotedFrom ?? '');
    return source === undefined ? [] : [[position, source]];
  });
}

/** Adds to a list that is absent until it has something. */
function withItem<Item>(list: Item[] | undefined, item: Item): Item[] {
  list?.push(item);
  return list ?? [item];
}

export function toLinkList(links: Link[]): LinkList {
  const list: LinkList = { urls: '', texts: '', lines: [] };
  const [urls, texts, fragments]: [string[], string[], string[]] = [[], [], []];
  let quoting: number[] | undefined;
  for (let position = 0; position < links.length; position++) {
    const link = links[position] as Link;
    urls.push(keptUrl(link.url));
    texts.push(link.text.includes('\n') ? link.text.replaceAll('\n', ' ') : link.text);
    fragments.push(keptFragment(link.fragment));
    list.lines.push(link.line);
    if (link.hadLogin) list.logins = withItem(list.logins, position);
    if (link.isLoaded) list.loads = withItem(list.loads, position);
    if (link.nofollow) list.nofollows = withItem(list.nofollows, position);
    if (link.isAlias) list.aliases = withItem(list.aliases, position);
    if (link.isMarkedMissing) list.missing = withItem(list.missing, position);
    if (link.route) list.routes = withItem(list.routes, [position, link.route]);
    if (link.quotedFrom) quoting = withItem(quoting, position);
  }
  list.urls = urls.join('\n');
  list.texts = texts.join('\n');
  if (fragments.some((fragment) => fragment !== '')) list.fragments = fragments.join('\n');
  if (links.some(({ date }) => date)) list.dates = links.map(({ date }) => date).join('\n');
  if (quoting) list.quotes = quotesIn(links, quoting);
  return list;
}

export function loadedUrls(links: LinkList | undefined): string[] {
  const urls = links?.loads ? links.urls.split('\n') : [];
  return links?.loads?.map((position) => urls[position] as string) ?? [];
}
