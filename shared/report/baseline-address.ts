import { isPlaceholder, type Mount, mountOf, targetWithin } from '../url/mount.ts';
import { originOf, targetOf } from '../url/url-parts.ts';
import type { StoredReport } from './report-format.ts';

/** Gives a baseline's URL as this run has it. Folders are paired in their order, and compared by path within them. */
export function readdresser(
  { folders, startUrls }: StoredReport,
  mounts: Mount[] = [],
): (url: string, reason?: string | null) => string {
  const before = folders?.map(({ url }) => url) ?? startUrls.filter(isPlaceholder);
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
