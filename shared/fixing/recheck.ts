import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { isInconclusive, type StoredReport } from '../format/report-format.ts';
import { UrlRows } from '../format/url-rows.ts';
import { localFolder, readLocalReport } from '../local/report-places.ts';
import { lookAgain, type SecondLookOptions } from '../local/second-look.ts';
import { CensusError } from '../model/census-error.ts';
import type { Finding } from '../model/finding.ts';
import type { Folder } from '../model/ports.ts';
import { indexRecords, StoredReader } from '../stored/pages.ts';
import { scopeOf, urlsMeant } from '../stored/typed-url.ts';
import { withoutHash } from '../url/route.ts';
import { Fates, problemsIn, type Recheck } from './fates.ts';

export type { Recheck };

export interface RecheckOptions extends SecondLookOptions {
  /** URLs, or paths that start with `/`. By default all pages that hold a problem. */
  pages?: string[];
}

interface Earlier {
  path: string;
  folder: Folder;
  report: StoredReport;
  rows: UrlRows;
  problems: Finding[];
}

/** A typed URL stands for its page or, if it is a problem's own, for the pages that hold it. */
function pagesMeant({ report, rows, problems }: Earlier, typed: string): string[] {
  const meant = urlsMeant(report, typed);
  const holder = meant.find((url) => problems.some(({ page }) => page === url));
  if (holder) return [holder];
  const holders = problems.filter(({ type, url }) => type === 'dead' && meant.includes(url));
  if (holders.length > 0) return holders.map(({ page }) => page);
  const url = meant.find((one) => rows.has(one)) ?? (meant[0] as string);
  if (!scopeOf(report).isSite(url)) throw new CensusError(`${url} is no page of the report's site.`);
  return [rows.hops(url).findLast(({ internal }) => internal)?.url ?? url];
}

/** A report names no copy or feed for a problem of the page itself, yet they may keep it after the page is mended. */
async function unnamedHolders({ folder, rows, problems }: Earlier, pages: Set<string>): Promise<string[]> {
  const holders = [...rows.values()].flatMap(({ url, sameAs = '' }) => (pages.has(sameAs) ? url : []));
  const faulty = new Set(problems.map(({ url }) => withoutHash(url)));
  const reader = new StoredReader(folder);
  for await (const records of indexRecords(folder)) {
    for (const record of records.filter(({ url }) => rows.get(url)?.kind === 'data')) {
      const { document } = await reader.read(record).catch(() => ({ document: undefined }));
      if (document?.links.some(({ url }) => faulty.has(url) && !pages.has(url))) holders.push(record.url);
    }
  }
  reader.close();
  return holders;
}

async function recheckPages(earlier: Earlier, typed: string[], options: SecondLookOptions): Promise<Recheck> {
  const { report, rows } = earlier;
  const named = typed.flatMap((one) => pagesMeant(earlier, one));
  const wanted = new Set(typed.length > 0 ? named : earlier.problems.map(({ page }) => page));
  const problems = earlier.problems.filter(({ page }) => wanted.has(page));
  if (wanted.size === 0) return { fixed: [], remaining: [], unseen: [], unreadPages: [], exitCode: 0 };

  const mayBeSitemap = (page: string): boolean => !['html', 'css', 'pdf', 'doc'].includes(rows.get(page)?.kind ?? '');
  const inSitemaps = problems.flatMap(({ page, url }) => (mayBeSitemap(page) ? withoutHash(url) : []));
  const sitemaps = new Set(problems.flatMap(({ page }) => (rows.has(page) ? [] : page)));
  const unsafe = [...rows.values()].flatMap(({ url, reason }) => (reason === 'unsafe-action' ? url : []));
  const cookieWays = rows.cookieWays();
  const look = (pages: string[], mayFollow: boolean): Promise<Recheck> => {
    const unlinked = pages.filter((page) => rows.get(page)?.depth === null);
    const selection = { pages: pages.filter((page) => !sitemaps.has(page)), unlinked, inSitemaps, unsafe, cookieWays };
    return lookAgain(report, selection, options, async (second) => {
      const fates = await Fates.of(second, rows, sitemaps);
      const now = new Set([...pages, ...pages.flatMap((page) => fates.pageNow(page).url ?? [])]);
      // Where a page has moved, its links were not followed.
      return mayFollow && now.size > pages.length ? look([...now], false) : fates.judge(problems, [...wanted], pages);
    });
  };
  return look([...new Set([...wanted, ...(typed.length > 0 ? [] : await unnamedHolders(earlier, wanted))])], true);
}

/** A list holds all of a check's problems, so its faulty rows are asked for again. */
async function recheckRows(earlier: Earlier, typed: string[], options: SecondLookOptions): Promise<Recheck> {
  const { path, report } = earlier;
  const meant = new Set(typed.flatMap((one) => urlsMeant(report, one)));
  const problems = earlier.problems.filter(({ url }) => typed.length === 0 || meant.has(withoutHash(url)));
  const lines = new Set(problems.map(({ line }) => line));
  const text = await readFile(join(path, 'list.csv')).catch(() => {
    throw new CensusError(`${path} holds no list.csv.`);
  });
  const all = parse<Record<'url' | 'target' | 'line' | 'result', string>>(text, { bom: true, columns: true });
  const isWanted = ({ url, line }: (typeof all)[0]): boolean => lines.has(Number(line)) || meant.has(withoutHash(url));
  if (typed.length > 0 && !all.some(isWanted)) throw new CensusError('The list has no such row.');
  // A row of the site shows whether it answers at all.
  const first = all.find(({ url, result }) => result !== 'malformed' && scopeOf(report).isSite(url));
  const rows = [...new Set([first ?? [], all.filter(isWanted)].flat())].map(({ url, target, line }) => ({
    url,
    target: target || undefined,
    line: Number(line),
  }));
  for (const { line } of all.filter(isWanted)) lines.add(Number(line));
  return lookAgain(
    report,
    { list: { file: report.list?.file, site: report.startUrls[0], rows } },
    options,
    async (second) => (await Fates.of(second, earlier.rows, new Set())).judgeRows(problems, lines),
  );
}

/** Reads again the pages that hold a report's problems, and checks their links. The report stays as it is. */
export async function recheck(path: string, { pages = [], ...options }: RecheckOptions = {}): Promise<Recheck> {
  const [report, folder] = [await readLocalReport(path), localFolder(path)];
  const earlier = { path, folder, report, rows: await UrlRows.of(folder), problems: await problemsIn(folder) };
  if (earlier.problems.length + pages.length === 0 && isInconclusive(report))
    throw new CensusError('That report is inconclusive, so it has nothing to confirm. Crawl the site again.');
  return (report.list ? recheckRows : recheckPages)(earlier, pages, options);
}
