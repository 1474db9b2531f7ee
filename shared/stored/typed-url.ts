import type { StoredReport } from '../format/report-format.ts';
import { CensusError } from '../model/census-error.ts';
import { pageAt, withoutHash } from '../url/route.ts';
import { Scope } from '../url/scope.ts';
import { toStartUrl } from '../url/start-url.ts';

/** The URLs of a report that a typed URL or path may mean, the likeliest first. A path may also start at a folder's top. */
export function urlsMeant({ startUrls: [start = ''], folders }: StoredReport, typed: string): string[] {
  const path = typed.replace(/^\/?/, '/');
  const asUrl = typed === path ? [] : toStartUrl(typed)?.url;
  if (asUrl === undefined) throw new CensusError('Give the page as a URL, or as a path that starts with /.');
  const isUrl = typed !== path && typed.includes('://');
  const tops = isUrl ? [] : [`${new URL(start).origin}/`, folders?.[0]?.url ?? []].flat();
  const hash = typed.slice(withoutHash(typed).length);
  const pages = [asUrl, tops.map((top) => withoutHash(new URL(`.${path}`, top).href))].flat();
  const spellings = pages.flatMap((page) => [page, page.replace(/%[\da-f]{2}/gi, (code) => code.toUpperCase())]);
  return [...new Set(spellings.flatMap((page) => [pageAt(page + hash), page]))];
}

/** It drops from a URL the parameters that the report's crawl did. */
export function scopeOf({ settings, hosts }: StoredReport): Scope {
  const dropParams = (settings.dropParams ?? []) as string[];
  return new Scope(
    { loggedIn: false, settings: { urls: [], include: [], exclude: [], dropParams, external: true } },
    hosts,
  );
}
