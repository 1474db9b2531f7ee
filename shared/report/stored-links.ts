import { CensusError } from '../model/census-error.ts';
import type { Link } from '../model/link.ts';
import { keptUrl } from '../model/link-list.ts';
import type { Folder } from '../model/ports.ts';
import { pageAt, withoutHash } from '../url/route.ts';
import { Scope } from '../url/scope.ts';
import { allUrlRows, readReport } from './baseline.ts';
import type { StoredReport, UrlRow } from './report-format.ts';
import { readStoredFiles } from './stored-pages.ts';
import { urlsMeant } from './typed-url.ts';

export interface StoredLinks {
  /** The URL's own row. */
  row: UrlRow;
  /** The other pages, style sheets and documents that link to it, sorted. */
  from: string[];
  /** The rows of what it links to, in the order in which the links stand. */
  to: UrlRow[];
  /** The URLs that redirect to it, at once or in the end. */
  redirectedFrom: string[];
  /** Why a list may not be whole. */
  notes: string[];
}

function scopeOf({ settings, hosts }: StoredReport): Scope {
  const dropParams = (settings.dropParams ?? []) as string[];
  return new Scope(
    { loggedIn: false, settings: { urls: [], include: [], exclude: [], dropParams, external: true } },
    hosts,
  );
}

async function rowsWhere(folder: Folder, isWanted: (row: UrlRow) => boolean): Promise<Map<string, UrlRow>> {
  const rows = new Map<string, UrlRow>();
  for await (const slice of allUrlRows(folder)) for (const row of slice) if (isWanted(row)) rows.set(row.url, row);
  return rows;
}

/** One pass over the archive, since a report keeps no list of all links. `written` is `null` if the URL is not stored. */
async function readArchive(
  folder: Folder,
  report: StoredReport,
  { url, rendered }: UrlRow,
): Promise<{ from: Set<string>; written: string[] | null; pages: number }> {
  const scope = scopeOf(report);
  const targetOf = (link: Link): string => pageAt(`${scope.dropParams(keptUrl(link.url))}#${link.fragment}`);
  const [from, found] = [new Set<string>(), { written: null as string[] | null, pages: 0 }];
  for await (const file of readStoredFiles(folder, Number(report.settings.timeout) || undefined)) {
    // As in the crawl, a route's `#place` is no link to the page that started the app.
    const targets = file.links
      .flatMap((link) => (link.malformed ? [] : targetOf(link)))
      .filter((target) => target !== withoutHash(file.url));
    if (!file.isDocument) found.pages++;
    if (file.url === url) found.written = targets;
    // Only a rendered page has routes. On any other, what follows `#` is a fragment.
    else if (targets.some((target) => (rendered ? target : withoutHash(target)) === url)) from.add(file.url);
  }
  return { from, ...found };
}

/** What links to a URL of a report, and what it links to. `typed` is a URL, or a path that starts with `/`. */
export async function findStoredLinks(folder: Folder, typed: string): Promise<StoredLinks> {
  const report = await readReport(folder, 'The folder');
  const meant = urlsMeant(report, typed).map((url) => scopeOf(report).dropParams(url));
  const candidates = await rowsWhere(folder, ({ url }) => meant.includes(url));
  const row = meant.map((url) => candidates.get(url)).find(Boolean);
  if (!row) throw new CensusError(`${meant[0]} is not in the report: nothing that was read links to it.`);

  const { from, written, pages } = await readArchive(folder, report, row);
  const wanted = new Set([row.foundOn, ...(written ?? []), ...(written ?? []).map(withoutHash)]);
  const redirectsHere = (other: UrlRow): boolean => other.redirectsTo === row.url || other.finalUrl === row.url;
  // Of a file that is not stored, such as a style sheet, the rows know the links that were found there first.
  const isFoundHere = (other: UrlRow): boolean => !written && other.foundOn === row.url && row.redirectsTo === null;
  const rows = await rowsWhere(folder, (other) => wanted.has(other.url) || redirectsHere(other) || isFoundHere(other));
  const finder = rows.get(row.foundOn ?? '');
  if (finder?.redirectsTo === null && from.size < (row.inlinks ?? Number.POSITIVE_INFINITY)) from.add(finder.url);
  const targets =
    written?.flatMap((url) => rows.get(url) ?? rows.get(withoutHash(url)) ?? []) ??
    [...rows.values()].filter(isFoundHere);

  const notes: string[] = [];
  const unnamed = (row.inlinks ?? 0) - from.size;
  if (unnamed > 0)
    notes.push(`${unnamed} of the ${row.inlinks} files that link to it are not stored, and are not listed.`);
  if (row.inlinks === undefined && pages < (report.kinds.html ?? 0))
    notes.push(`Only ${pages} of the site's ${report.kinds.html} pages are stored, and only those were read.`);
  if (!written && (targets.length > 0 || (row.internal && ['html', 'css', 'pdf', 'doc'].includes(row.kind ?? ''))))
    notes.push('It is not stored, so of its own links only those are listed that the crawl found there first.');
  return {
    row,
    from: [...from].sort(),
    to: [...new Set(targets)].filter(({ url }) => url !== row.url),
    redirectedFrom: [...rows.values()].flatMap((other) => (redirectsHere(other) ? other.url : [])).sort(),
    notes,
  };
}
