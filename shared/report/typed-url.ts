import { CensusError } from '../model/census-error.ts';
import { pageAt, withoutHash } from '../url/route.ts';
import { toStartUrl } from '../url/start-url.ts';
import type { StoredReport } from './report-format.ts';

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
