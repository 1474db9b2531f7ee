import type { CrawledUrls } from '../model/finished-crawl.ts';
import { NO_URL } from '../model/url-number.ts';
import type { CrawlSpec } from '../settings/spec.ts';
import { type Mount, mountOf, targetWithin } from '../url/mount.ts';
import { otherNames } from '../url/redactor.ts';
import { findSecretParams, redactor } from '../url/secret-params.ts';
import { originOf, targetOf } from '../url/url-parts.ts';
import type { UpgradedReport } from './read-rows.ts';
import type { UrlRow } from './row-format.ts';

export type Translate = (url: string, reason?: string | null) => string;

/** `landings` says where its start URLs ended. A site's pages stand there, as on `www.` for a start URL without it. */
type Baseline = { report: UpgradedReport; landings: Map<string, string> };
type Run = { spec: CrawlSpec; urls: Pick<CrawledUrls, 'find' | 'url' | 'end'>; hideUrl?: (url: string) => string };

/** Gives a baseline's URL as this run writes it: the site may have moved, and an earlier release hid fewer secrets. */
export function translatorOf(baseline: Baseline, { spec, urls, hideUrl }: Run): Translate {
  const redact = redactor(findSecretParams(baseline.report.startUrls));
  const readdress = readdresser(baseline, { spec, urls });
  const isLinked = (url: string): boolean => urls.find(url.replace(/#.*/s, '')) !== NO_URL;
  return (written, reason) => {
    const hidden = hideUrl?.(redact(written)) ?? redact(written);
    const url = otherNames(hidden).find(isLinked) ?? hidden;
    const moved = readdress(url, reason);
    // A copy of a site keeps its absolute links to the original.
    return moved !== url && !isLinked(moved) && isLinked(url) ? url : moved;
  };
}

/** By start URL, from the first rows of a report's `urls.jsonl`. */
export function landingsIn({ startUrls }: UpgradedReport, rows: UrlRow[]): Map<string, string> {
  const hops = new Map(rows.flatMap(({ url, redirectsTo }) => (redirectsTo ? [[url, redirectsTo]] : [])));
  const endOf = (url: string, left = hops.size): string => {
    const next = hops.get(url);
    return next && left > 0 ? endOf(next, left - 1) : url;
  };
  return new Map(startUrls.map((start) => [start, endOf(start)]));
}

/** Gives a baseline's URL as this run has it. Folders, and then other addresses, are paired in their order. */
function readdresser({ report, landings }: Baseline, { spec: { mounts = [], settings, list }, urls }: Run): Translate {
  const before = report.folderUrls.slice(0, mounts.length).map((url) => ({ url }));
  const was = report.startUrls.filter((url) => !mountOf(before, url));
  const is = settings.urls.filter((url) => !mountOf(mounts.slice(0, before.length), url));
  const targets = onOtherOrigins(is, was);
  const origins = new Map<string, string>();
  for (const start of onOtherOrigins(was, list?.rows.map(({ url }) => url) ?? is)) {
    const target = targets.shift();
    if (!target) break;
    const end = urls.end(urls.find(target));
    origins.set(originOf(landings.get(start) ?? start), originOf(end === NO_URL ? target : urls.url(end)));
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

function betweenFolders(before: { url: string }[], mounts: Mount[]): Translate {
  const moves = before.map(({ url }, position) => ({ url, to: mounts[position]?.url ?? url }));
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
