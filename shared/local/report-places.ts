import { readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Folder } from '../model/ports.ts';
import { readReport } from '../report/baseline.ts';
import type { StoredReport } from '../report/report-format.ts';
import { ReportStore } from './report-move.ts';

export const REPORTS = 'sitecensus-reports';

export function localFolder(path: string): Folder {
  return { store: new ReportStore(path), prefix: '' };
}

export function readLocalReport(path: string): Promise<StoredReport> {
  return readReport(localFolder(path), path);
}

/** The folder that holds a site's runs by default. `folder` is the built folder that `url` stands for, if any. */
export function siteFolder(url: string, folder?: string): string {
  const name = folder === undefined ? new URL(url).host : basename(folder);
  return join(REPORTS, name.replace(/[^\p{L}\p{N}.-]/gu, '_').replace(/^\.*$/, 'site'));
}

/** Sorts by time. */
export function newRunId(startedAt: Date): string {
  const time = startedAt.toISOString().replace(/[-:.]/g, '');
  return `${time}-${crypto.randomUUID().slice(0, 4)}`;
}

/** A check is compared only with a check of the same list, and a crawl with a crawl. */
export function isLikeRun(report: StoredReport, list?: { file?: string }): boolean {
  return list ? report.list !== undefined && report.list.file === list.file : report.list === undefined;
}

/** The newest run in a site's folder that is complete and that `fits`. */
export async function lastCompleteRun(
  site: string,
  fits: (report: StoredReport) => boolean = () => true,
): Promise<{ path: string; report: StoredReport } | null> {
  const names: string[] = await readdir(site).catch(() => []);
  for (const name of names.sort().reverse()) {
    const report = await readLocalReport(join(site, name)).catch(() => null);
    if (report?.complete && fits(report)) return { path: join(site, name), report };
  }
  return null;
}
