import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LRUCache } from 'lru-cache';
import type { UrlRow } from '../../format/row-format.ts';
import { entriesOf } from '../../local/report-files.ts';
import { localFolder, readLocalReport } from '../../local/report-places.ts';
import type { ListedDocument } from '../../report/counting/inventory.ts';
import { documentLayout } from '../../report/writers/html/lists/document-layout.ts';
import { tally } from '../../report/writers/html/tally.ts';
import { readable } from '../../report/writers/html/url-link.ts';
import { POSSIBLE_FILES } from '../../report/writers/writers.ts';
import { EXPORT_ENDINGS } from '../../stored/export/formats.ts';
import type { IndexOptions } from '../../stored/index-file.ts';
import type { Unsearched } from '../../stored/search/unsearched.ts';
import { inSettingsWords } from '../settings-form.ts';
import { reportKey } from './finding-table.ts';
import type { JobHooks } from './jobs.ts';
import { addPlace, type Snippet } from './snippets.ts';

interface Slice {
  path: string;
  offset: number;
  limit: number;
}

const YEAR_MS = 365.2425 * 86_400_000;

const indexing = ({ onProgress }: JobHooks): IndexOptions => ({
  onProgress: (done, total) => onProgress({ done, total, isSearching: false }),
});

const inventories = new LRUCache<string, ListedDocument[], string>({
  max: 4,
  ignoreFetchAbort: true,
  async fetchMethod(_, __, { context: path }) {
    const [report, all] = [await readLocalReport(path), [] as ListedDocument[]];
    const { allDocumentRows } = await import('../../stored/document-rows.ts');
    for await (const rows of allDocumentRows(localFolder(path), report)) {
      for (const row of rows) {
        const age = row.modified === null ? null : Date.parse(report.startedAt) - Date.parse(row.modified);
        all.push({ ...row, yearsOld: age === null ? null : Math.floor(age / YEAR_MS) });
      }
    }
    return all.sort((a, b) => (b.inlinks ?? 0) - (a.inlinks ?? 0));
  },
});

export interface DocumentList {
  total: number;
  documents: ListedDocument[];
  /** The filters of `report.html`, each with its choices and their counts. */
  filters: { title: string; choices: [string, number][] }[];
}

/** `chosen` has a filter's choice by its title in lower case, and may have `q` and `sort`, a column's title. */
export async function documents({
  path,
  chosen,
  offset,
  limit,
}: Slice & { chosen: Record<string, string> }): Promise<DocumentList> {
  const all = await inventories.forceFetch(reportKey(path), { context: path });
  const { filters, columns } = documentLayout;
  const typed = chosen.q?.trim().toLowerCase();
  const found = all.filter(
    (one) =>
      filters.every(({ title, choiceOf }) => [undefined, choiceOf(one)].flat().includes(chosen[title.toLowerCase()])) &&
      (!typed || readable(documentLayout.texts(one).join(' ')).toLowerCase().includes(typed)),
  );
  const column = columns.find(({ title }) => title === chosen.sort);
  if (column) {
    const way = column.role === 'number' ? -1 : 1;
    found.sort(
      (a, b) => way * (Number(column.sortKey(a) > column.sortKey(b)) - Number(column.sortKey(a) < column.sortKey(b))),
    );
  }
  return {
    total: found.length,
    documents: found.slice(offset, offset + limit),
    filters: filters.map(({ title, choiceOf }) => ({ title, choices: tally(all.flatMap((one) => choiceOf(one))) })),
  };
}

export interface SearchResult {
  files: { url: string; total: number; snippets: Snippet[] }[];
  /** It stopped at the end of this slice. */
  hasMore: boolean;
  unsearched: Unsearched[];
}

export async function search(asked: Slice & { text: string; how?: string }, hooks: JobHooks): Promise<SearchResult> {
  const { path, text, how, offset, limit } = asked;
  const result: SearchResult = { files: [], hasMore: false, unsearched: [] };
  const onEnd = (causes: Unsearched[]): void => void result.unsearched.push(...causes);
  const options = {
    ...indexing(hooks),
    regex: how === 'regex',
    source: how === 'source',
    select: how === 'select',
    onEnd,
    onSearched: (done: number, total: number) => hooks.onProgress({ done, total, isSearching: true }),
  };
  let [number, lastUrl] = [-1, ''];
  for await (const found of (await import('../../stored/search/search.ts')).searchInSeries(
    localFolder(path),
    text,
    options,
  )) {
    for (const place of found) {
      if (place.url !== lastUrl) [number, lastUrl] = [number + 1, place.url];
      if (number >= offset + limit) return { ...result, hasMore: true };
      if (number < offset) continue;
      const file = result.files[number - offset] ?? { url: place.url, total: 0, snippets: [] };
      result.files[number - offset] = file;
      file.total++;
      addPlace(file.snippets, place);
    }
  }
  return result;
}

export interface PageLinks {
  row: UrlRow;
  from: { total: number; items: string[] };
  to: { total: number; items: UrlRow[] };
  redirectedFrom: string[];
  notes: string[];
}

export async function links(
  { path, url, limit }: { path: string; url: string; limit: number },
  hooks: JobHooks,
): Promise<PageLinks> {
  const { findStoredLinks } = await import('../../stored/links.ts');
  const { from, to, redirectedFrom, ...rest } = await findStoredLinks(localFolder(path), url, indexing(hooks));
  const some = <Item>(all: Item[]): { total: number; items: Item[] } => ({
    total: all.length,
    items: all.slice(0, limit),
  });
  return { ...rest, from: some(from), to: some(to), redirectedFrom: redirectedFrom.slice(0, limit) };
}

/** The files that a report has, and the endings of those that can be made from it. */
export async function files({
  path,
}: {
  path: string;
}): Promise<{ files: { name: string; bytes: number }[]; endings: string[] }> {
  const names = await entriesOf(path, (folder) => folder === 'owners');
  const own = names.filter((name) => POSSIBLE_FILES.includes(name) || /^owners\/[^/]+\.html$/.test(name));
  return { files: own.map((name) => ({ name, bytes: statSync(join(path, name)).size })), endings: EXPORT_ENDINGS };
}

let exports: string | undefined;

/** Makes an export in a temporary folder, which lasts as long as this process. */
export async function exported(
  { path, name }: { path: string; name: string },
  hooks: JobHooks,
): Promise<{ paths: string[]; notes: string[] }> {
  if (exports === undefined) {
    const folder = mkdtempSync(join(tmpdir(), 'sitecensus-'));
    process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
    exports = folder;
  }
  const { exportReport } = await import('../../stored/export/export.ts');
  const file = join(mkdtempSync(join(exports, 'export-')), name);
  const { files: paths, notes } = await exportReport(localFolder(path), file, indexing(hooks));
  return { paths, notes: notes.map(inSettingsWords) };
}

/** Does what the first question to a report's index would have to do first, short of building it. */
export async function prepare({ path }: { path: string }): Promise<object> {
  const [{ openDatabase }, { keyOf }] = await Promise.all([
    import('../../stored/ask-index.ts'),
    import('../../stored/index-file.ts'),
  ]);
  openDatabase(':memory:').close();
  await keyOf(localFolder(path), '');
  return {};
}
