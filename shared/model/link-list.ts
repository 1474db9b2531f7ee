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

export function toLinkList(links: Link[]): LinkList {
  const [urls, texts, fragments]: [string[], string[], string[]] = [[], [], []];
  const lines: number[] = [];
  /** Few links have a mark, so only those are asked which. */
  const marked: number[] = [];
  for (const link of links) {
    const { text, hadLogin, isLoaded, nofollow, isAlias, isMarkedMissing, quotedFrom, route } = link;
    if (hadLogin || isLoaded || nofollow || isAlias || isMarkedMissing || quotedFrom || route)
      marked.push(lines.length);
    urls.push(keptUrl(link.url));
    texts.push(text.includes('\n') ? text.replaceAll('\n', ' ') : text);
    fragments.push(keptFragment(link.fragment));
    lines.push(link.line);
  }
  return { urls: urls.join('\n'), texts: texts.join('\n'), lines, ...rareColumns(links, fragments, marked) };
}

function rareColumns(links: Link[], fragments: string[], marked: number[]): Omit<LinkList, 'urls' | 'texts' | 'lines'> {
  const positionsOf = (mark: keyof Link): number[] | undefined => {
    const positions = marked.filter((position) => links[position]?.[mark]);
    return positions.length > 0 ? positions : undefined;
  };
  const quoting = positionsOf('quotedFrom');
  return {
    fragments: fragments.some((fragment) => fragment !== '') ? fragments.join('\n') : undefined,
    dates: links.some(({ date }) => date) ? links.map(({ date }) => date).join('\n') : undefined,
    logins: positionsOf('hadLogin'),
    loads: positionsOf('isLoaded'),
    nofollows: positionsOf('nofollow'),
    aliases: positionsOf('isAlias'),
    missing: positionsOf('isMarkedMissing'),
    quotes: quoting && quotesIn(links, quoting),
    routes: positionsOf('route')?.map((position) => [position, links[position]?.route ?? '']),
  };
}

export function loadedUrls(links: LinkList | undefined): string[] {
  const urls = links?.loads ? links.urls.split('\n') : [];
  return links?.loads?.map((position) => urls[position] as string) ?? [];
}
