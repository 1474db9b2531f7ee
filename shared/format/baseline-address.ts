import type { CrawlSpec } from '../settings/spec.ts';
import { isPlaceholder, type Mount, mountOf, targetWithin } from '../url/mount.ts';
import { originOf, targetOf } from '../url/url-parts.ts';
import type { StoredReport, UrlRow } from './report-format.ts';

type Readdress = (url: string, reason?: string | null) => string;

/** Where each run's start URLs ended. A site's pages stand there, as on `www.` for a start URL without it. */
type Landings = Record<'before' | 'now', (start: string) => string>;

const AS_TYPED: Landings = { before: (start) => start, now: (start) => start };

/** By start URL, from the first rows of a report's `urls.jsonl`. */
export function landingsIn({ startUrls }: StoredReport, rows: UrlRow[]): Map<string, string> {
  const hops = new Map(rows.flatMap(({ url, redirectsTo }) => (redirectsTo ? [[url, redirectsTo]] : [])));
  const endOf = (url: string, left = hops.size): string => {
    const next = hops.get(url);
    return next && left > 0 ? endOf(next, left - 1) : url;
  };
  return new Map(startUrls.map((start) => [start, endOf(start)]));
}

/** Gives a baseline's URL as this run has it. Folders, and then other addresses, are paired in their order. */
export function readdresser(
  { folders, startUrls }: StoredReport,
  { mounts = [], settings, list }: Pick<CrawlSpec, 'mounts' | 'settings' | 'list'>,
  landings = AS_TYPED,
): Readdress {
  const before = (folders?.map(({ url }) => url) ?? startUrls.filter(isPlaceholder)).slice(0, mounts.length);
  const unpaired = (starts: string[], paired: { url: string }[]): string[] =>
    starts.filter((url) => !mountOf(paired, url));
  const was = unpaired(
    startUrls,
    before.map((url) => ({ url })),
  );
  const is = unpaired(settings.urls, mounts.slice(0, before.length));
  const targets = onOtherOrigins(is, was);
  const origins = new Map<string, string>();
  for (const start of onOtherOrigins(was, list?.rows.map(({ url }) => url) ?? is)) {
    const target = targets.shift();
    if (target) origins.set(originOf(landings.before(start)), originOf(landings.now(target)));
  }
  const inFolders = betweenFolders(before, mounts);
  if (origins.size === 0) return inFolders;
  return (url, reason) => {
    const origin = /^https?:\/\/[^/]*/.exec(url)?.[0] ?? '';
    const moved = origins.get(origin);
    return moved ? moved + url.slice(origin.length) : inFolders(url, reason);
  };
}

/** The first start URL of each origin that none of `others` is on. */
function onOtherOrigins(starts: string[], others: string[]): string[] {
  const seen = new Set(starts.length > 0 ? others.map(originOf) : []);
  return starts.filter((start) => seen.size < seen.add(originOf(start)).size);
}

function betweenFolders(before: string[], mounts: Mount[]): Readdress {
  const moves = before.map((url, position) => ({ url, to: mounts[position]?.url ?? url }));
  if (moves.every(({ url, to }) => url === to)) return (url) => url;
  return (url, reason) => {
    if (!/^https?:\/\//.test(url)) return url;
    const move = mountOf(moves, url);
    // The `www.` twin and the address without its slash only redirect, and must not stand in for the page.
    if (move && url.startsWith(move.url)) return move.to + targetWithin(move.url, url).slice(1);
    const isOnHost = move ? `${url}/` === move.url : reason === 'base-forgotten';
    const { to } = (isOnHost && moves.find((one) => originOf(one.url) === originOf(url))) || {};
    if (to === undefined) return url;
    if (move) return targetOf(to) === '/' ? to : to.slice(0, -1);
    return originOf(to) + targetOf(url);
  };
}
