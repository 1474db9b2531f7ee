import type { UrlRow } from '../format/row-format.ts';
import { CensusError } from '../model/census-error.ts';
import { documentFormat } from '../model/kind.ts';
import type { Folder } from '../model/ports.ts';
import { pathOf } from '../url/url-parts.ts';
import { requireArchive } from './archive-list.ts';
import { askIndex, type Index } from './ask-index.ts';
import { type IndexOptions, onlyAnswer } from './index-file.ts';
import { scopeOf, urlsMeant } from './typed-url.ts';

export interface StoredLinks {
  /** The URL's own row. */
  row: UrlRow;
  /** The other files that link to it, sorted. */
  from: string[];
  /** The rows of what it links to, in the order in which the links stand. */
  to: UrlRow[];
  /** The URLs that redirect to it, at once or in the end. */
  redirectedFrom: string[];
  /** Why a list may not be whole. */
  notes: string[];
}

const ROWS = 'SELECT json AS value FROM _names JOIN _rows USING (id)';

function linksOf({ report, rows }: Index, typed: string): StoredLinks {
  const values = (sql: string, value: string): string[] =>
    Array.from(rows<{ value: string }>(sql, value), (row) => row.value);
  const urlRows = (rest: string, value: string): UrlRow[] =>
    values(`${ROWS} ${rest}`, value).map((json) => JSON.parse(json));

  const meant = urlsMeant(report, typed).map((url) => scopeOf(report).dropParams(url));
  const [row] = meant.flatMap((url) => urlRows('WHERE url = ?', url));
  if (!row) throw new CensusError(`${meant[0]} is not in the report: nothing that was read links to it.`);
  const { url, inlinks } = row;

  // As one text, since a home page has as many as the site has pages.
  const [holders = '[]'] = values('SELECT json_group_array(page) AS value FROM links WHERE url = ?', url);
  const from = new Set<string>(JSON.parse(holders));
  // Of a file that is not stored, the rows know the links that were found there first.
  const [finder] = urlRows('WHERE url = ?', row.foundOn ?? '');
  if (finder?.redirectsTo === null && from.size < (inlinks ?? Number.POSITIVE_INFINITY)) from.add(finder.url);
  const isStored = values('SELECT 1 FROM _names JOIN _files USING (id) WHERE url = ?', url).length > 0;
  const linked = 'JOIN _links ON target = id WHERE page = (SELECT id FROM _names WHERE url = ?)';
  const to = isStored
    ? urlRows(`${linked} GROUP BY id ORDER BY min(position)`, url)
    : urlRows('WHERE url IN (SELECT url FROM urls WHERE foundOn = ?) ORDER BY id', row.redirectsTo ? '' : url);
  const redirects = 'SELECT url AS value FROM urls WHERE redirectsTo IS NOT NULL AND ? IN (redirectsTo, finalUrl)';

  const notes: string[] = [];
  // An app's `inlinks` also counts the links to its routes.
  if (inlinks === undefined || row.rendered) {
    const pages = Number(values('SELECT count(*) AS value FROM _files WHERE format = ?', 'html')[0]);
    if (pages < (report.kinds.html ?? 0))
      notes.push(`Only ${pages} of the site's ${report.kinds.html} pages are stored, and only those were read.`);
  } else if (from.size < inlinks)
    notes.push(`${inlinks - from.size} of the ${inlinks} files that link to it are not stored, and are not listed.`);
  if (
    !isStored &&
    (to.length > 0 ||
      (row.internal && (row.kind === 'html' || row.kind === 'css' || documentFormat(row.kind, pathOf(url)))))
  )
    notes.push('It is not stored, so of its own links only those are listed that the crawl found there first.');
  return { row, from: [...from].sort(), to, redirectedFrom: values(redirects, url).sort(), notes };
}

/** What links to a URL of a report, and what it links to. `typed` is a URL, or a path that starts with `/`. */
export async function findStoredLinks(folder: Folder, typed: string, options: IndexOptions = {}): Promise<StoredLinks> {
  await requireArchive(folder);
  return onlyAnswer(askIndex(folder, options, (index) => [linksOf(index, typed)]));
}
