import { LRUCache } from 'lru-cache';
import type { StoredReport } from '../../format/report-format.ts';
import { localFolder } from '../../local/report-places.ts';
import type { ChangedFile } from '../../stored/diff/changed-files.ts';
import { type Difference, differencesIn, reportsToCompare } from '../../stored/diff/diff.ts';
import { Versions } from '../../stored/diff/versions.ts';

/** For all reports together. */
const URLS_KEPT = 1_000_000;

const versions = new LRUCache<string, Versions, { path: string; report: StoredReport; other: StoredReport }>({
  maxSize: URLS_KEPT,
  sizeCalculation: ({ byName }) => Math.min(byName.size + 1000, URLS_KEPT / 2),
  ignoreFetchAbort: true,
  fetchMethod: (_, __, { context: { path, report, other } }) => Versions.of(localFolder(path), report, other),
});

const versionsOf = (path: string, report: StoredReport, other: StoredReport): Promise<Versions> =>
  versions.forceFetch(`${report.finishedAt} ${Boolean(other.folders)} ${path}`, { context: { path, report, other } });

/** Of one page or document, or of all. */
export async function edits(asked: {
  path: string;
  olderPath: string;
  url?: string;
  offset: number;
  limit: number;
}): Promise<{ differences: Difference[]; hasMore: boolean }> {
  const { path, olderPath, url, offset, limit } = asked;
  const [before, after] = await reportsToCompare(localFolder(olderPath), localFolder(path));
  const reports = { older: await versionsOf(olderPath, before, after), newer: await versionsOf(path, after, before) };
  const result = { differences: [] as Difference[], hasMore: false };
  function choose(all: ChangedFile[]): ChangedFile[] {
    // What only one run reached is no edit, and what may be none comes last.
    const sure = all.filter(({ change }) => change !== 'unknown');
    const known = url === undefined ? [...sure, ...all.filter(({ differs }) => differs)] : all;
    result.hasMore = known.length > offset + limit;
    return known.slice(offset, offset + limit);
  }
  for await (const difference of differencesIn(reports, url, choose)) result.differences.push(difference);
  return result;
}
