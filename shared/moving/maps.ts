import { unescape as percentDecode } from 'node:querystring';
import { PLACEHOLDERS } from '../url/redactor.ts';
import { originOf, pathOf, queryOf, targetOf } from '../url/url-parts.ts';
import { MAP_FORMATS, type Redirect } from './map-formats.ts';
import { MAP_FILES, type MapFile, type Unmapped } from './move.ts';

/** An old page that needs a redirect. `from` is its path on the new site, as a URL. */
export interface Need {
  old: string;
  from: string;
  to: string;
  isShadowed: boolean;
}

export interface MapSite {
  origin: string;
  /** The new site's own pages, which no rule may catch. */
  pages: Set<string>;
  /** Old URLs, as on the new site, which only a rule of their own may catch. */
  olds: string[];
}

/** Servers turn to such a file by themselves, so a rule for its path would catch other requests too. */
const INDEX_FILE = /\/(index|default)\.\w+$/i;
const UNUSUAL = /%2f|%[01]|%7f|\/\//i;

const pairsOf = (url: string): string[] => queryOf(url).slice(1).split('&').filter(Boolean);
/** nginx and Apache match a path once it is unescaped. */
const serverPath = (url: string): string => percentDecode(pathOf(url)).replace(/\/+/g, '/');
/** Netlify also ignores letter case and a closing slash. */
const netlifyPath = (url: string): string => serverPath(url).toLowerCase().replace(/\/$/, '');

function groupBy(urls: Iterable<string>, keysOf: (url: string) => string[]): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const url of urls) for (const key of keysOf(url)) if (!groups.get(key)?.push(url)) groups.set(key, [url]);
  return groups;
}

function isPlain(url: string): boolean {
  try {
    decodeURIComponent(pathOf(url));
    return queryOf(url) === '' && !UNUSUAL.test(pathOf(url)) && !INDEX_FILE.test(pathOf(url));
  } catch {
    return false;
  }
}

/** Why no server can take it. No rule starts at a page and each ends at one, so there is no loop or chain. */
function obstacleTo({ from, to }: Need, { origin, pages }: MapSite): string | undefined {
  if (originOf(from) !== origin) return `It is on another host than ${origin}.`;
  if (from.includes('#')) return 'A browser does not send what follows #.';
  if ((from + to).search(PLACEHOLDERS) >= 0) return 'It holds a secret.';
  if (pages.has(from)) return 'The new site has another page at this path.';
  if (/%(00|(?![\da-f]{2}))/i.test(pathOf(from))) return 'Servers refuse a path with %00, or a % that escapes nothing.';
  return undefined;
}

/** The text of each map, and what it lacks. */
export function writeMaps(all: Need[], site: MapSite): { maps: Record<MapFile, string>; unmapped: Unmapped[] } {
  const { origin, pages } = site;
  // A rule with more parameters comes before one that would catch it too.
  const needs = [...new Map(all.map((need) => [need.from, need])).values()].sort(
    (a, b) => pairsOf(b.from).length - pairsOf(a.from).length || (a.from < b.from ? -1 : 1),
  );
  const targets = new Map(needs.flatMap((need) => (obstacleTo(need, site) ? [] : [[need.from, need.to]])));
  const known = [...new Set([...pages, ...site.olds])].filter((url) => originOf(url) === origin && !url.includes('#'));
  const onServers = groupBy(known, (url) => [serverPath(url)]);
  const onNetlify = groupBy(known, (url) => ['', ...pairsOf(url)].map((pair) => `${netlifyPath(url)} ${pair}`));

  const caughtOnNetlify = ({ from, to }: Need): string | undefined => {
    const pairs = pairsOf(from);
    const groups = (pairs.length > 0 ? pairs : ['']).map((pair) => onNetlify.get(`${netlifyPath(from)} ${pair}`) ?? []);
    const hasOwnRule = (url: string): boolean =>
      targets.has(url) && (targets.get(url) === to || pairsOf(url).length > pairs.length);
    return groups
      .reduce((least, group) => (group.length < least.length ? group : least))
      .find((url) => pairs.every((pair) => pairsOf(url).includes(pair)) && !hasOwnRule(url));
  };
  const linesFor = (map: MapFile, need: Need): string[] | string => {
    const caught = map === '_redirects' ? caughtOnNetlify(need) : undefined;
    const obstacle = obstacleTo(need, site) ?? (caught && `The rule would also catch ${targetOf(caught)}`);
    if (obstacle) return obstacle;
    const { from, to, isShadowed } = need;
    const redirect: Redirect = {
      from: targetOf(from),
      // A browser takes `//a/b` for another host, and drops the `/.` again.
      to: originOf(to) === origin ? targetOf(to).replace(/^\/\//, '/.//') : to,
      isExact:
        !isPlain(from) ||
        (onServers.get(serverPath(from)) ?? []).some(
          (url) => url !== from && (isPlain(url) || targets.get(url) !== to),
        ),
      isShadowed,
    };
    const lines = MAP_FORMATS[map].write(redirect);
    const isTooLong =
      Array.isArray(lines) && lines.some((line) => Buffer.byteLength(line) > MAP_FORMATS[map].longestLine);
    return isTooLong ? 'It is too long for one line.' : lines;
  };

  const unmapped: Unmapped[] = [];
  const texts = MAP_FILES.map((map) => {
    const lines = needs.flatMap((need) => {
      const written = linesFor(map, need);
      if (Array.isArray(written)) return written;
      unmapped.push({ map, old: need.old, new: need.to, why: written });
      return [];
    });
    return [map, [...MAP_FORMATS[map].header, ...lines, ''].join('\n')];
  });
  return { maps: Object.fromEntries(texts), unmapped };
}
