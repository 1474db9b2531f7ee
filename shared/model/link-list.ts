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

function quotesIn(links: Link[], positions?: number[]): LinkList['quotes'] {
  if (!positions) return undefined;
  const places = new Map(links.map(({ url }, position) => [url, position]));
  return positions.flatMap((position): [number, number][] => {
    const source = places.get(links[position]?.quotedFrom ?? '');
    return source === undefined ? [] : [[position, source]];
  });
}

export function toLinkList(links: Link[]): LinkList {
  const positionsOf = (has: (link: Link) => unknown): number[] | undefined =>
    links.some(has) ? [...links.keys()].filter((position) => has(links[position] as Link)) : undefined;
  const hasFragment = links.some(({ fragment }) => fragment !== '');
  return {
    urls: links.map(({ url }) => keptUrl(url)).join('\n'),
    texts: links.map(({ text }) => (text.includes('\n') ? text.replaceAll('\n', ' ') : text)).join('\n'),
    fragments: hasFragment ? links.map(({ fragment }) => keptFragment(fragment)).join('\n') : undefined,
    dates: links.some(({ date }) => date) ? links.map(({ date }) => date).join('\n') : undefined,
    lines: links.map(({ line }) => line),
    logins: positionsOf(({ hadLogin }) => hadLogin),
    loads: positionsOf(({ isLoaded }) => isLoaded),
    nofollows: positionsOf(({ nofollow }) => nofollow),
    aliases: positionsOf(({ isAlias }) => isAlias),
    missing: positionsOf(({ isMarkedMissing }) => isMarkedMissing),
    quotes: quotesIn(
      links,
      positionsOf(({ quotedFrom }) => quotedFrom),
    ),
    routes: positionsOf(({ route }) => route)?.map((position) => [position, links[position]?.route ?? '']),
  };
}

export function loadedUrls(links: LinkList | undefined): string[] {
  const urls = links?.loads ? links.urls.split('\n') : [];
  return links?.loads?.map((position) => urls[position] as string) ?? [];
}
