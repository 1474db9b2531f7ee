import { readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Folder } from '../model/ports.ts';
import { readReport } from '../report/baseline.ts';
import { isInconclusive, type StoredReport } from '../report/report-format.ts';
import type { SettingsInput } from '../settings/settings.ts';
import { hostOf } from '../url/url-parts.ts';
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

type Run = { path: string; report: StoredReport };

/**
 * The run to compare with if none is named: without `out`, the newest complete one in the site's folder that `fits`.
 * News needs a baseline, so where it is wanted the site's report in `out` serves too, or else a run that a limit cut.
 */
export async function defaultBaseline(
  { site, start, out, wantsNews }: { site: string; start: string; out?: string; wantsNews: boolean },
  fits: (report: StoredReport) => boolean,
): Promise<Run | null> {
  const inSite = async (): Promise<string[]> => (await readdir(site)).sort().map((name) => join(site, name));
  const paths = out === undefined ? await inSite().catch(() => []) : wantsNews ? [out] : [];
  let cut: Run | null = null;
  for (const path of paths.reverse()) {
    const report = await readLocalReport(path).catch(() => null);
    if (!report || !fits(report)) continue;
    // A list is known by its file, whichever host its first row has today.
    if (out !== undefined && !report.list?.file && hostOf(report.startUrls[0] ?? '') !== hostOf(start)) continue;
    if (report.complete) return { path, report };
    if (wantsNews && !isInconclusive(report)) cut ??= { path, report };
  }
  return cut;
}

export const wantsNews = ({ notify, quiet }: Partial<SettingsInput>): boolean => notify !== undefined || quiet === true;
