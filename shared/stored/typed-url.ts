import type { StoredReport } from '../format/report-format.ts';
import { CensusError } from '../model/census-error.ts';
import { pageAt, withoutHash } from '../url/route.ts';
import { Scope } from '../url/scope.ts';
import { toStartUrl } from '../url/start-url.ts';

/** The URLs of a report that a typed URL or path may mean, the likeliest first. A path may also start at a folder's top. */
export function urlsMeant({ startUrls: [start = ''], folders }: StoredReport, typed: string): string[] {
  const isPath = typed.startsWith('/');
  const url = toStartUrl(isPath ? new URL(start).origin + typed : typed)?.url;
  if (url === undefined) throw new CensusError('Give the page as a URL, or as a path that starts with /.');
  const base = isPath ? folders?.[0]?.url : undefined;
  const hash = typed.slice(withoutHash(typed).length);
  const pages = base ? [url, withoutHash(new URL(`.${typed}`, base).href)] : [url];
  return [...new Set(pages.flatMap((page) => [pageAt(page + hash), page]))];
}

/** It drops from a URL the parameters that the report's crawl did. */
export function scopeOf({ settings, hosts }: StoredReport): Scope {
  const dropParams = (settings.dropParams ?? []) as string[];
  return new Scope(
    { loggedIn: false, settings: { urls: [], include: [], exclude: [], dropParams, external: true } },
    hosts,
  );
}
