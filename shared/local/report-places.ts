import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { readReport } from '../format/read-rows.ts';
import type { StoredReport } from '../format/report-format.ts';
import type { Folder } from '../model/ports.ts';
import type { SettingsInput } from '../settings/settings.ts';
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

export interface Whereabouts {
  /** The site's folder. */
  site: string;
  out?: string;
  wantsNews: boolean;
}

/** Where a default baseline may be, newest first. The report in `out` is compared with only for news. */
export async function earlierRuns({ site, out, wantsNews }: Whereabouts): Promise<{ name: string; folder: Folder }[]> {
  const inSite = async (): Promise<string[]> => (await readdir(site)).sort().map((name) => join(site, name));
  const paths = out === undefined ? await inSite().catch(() => []) : wantsNews ? [out] : [];
  const isFolder = (path: string): boolean => existsSync(`${path}/`);
  return paths
    .filter(isFolder)
    .reverse()
    .map((name) => ({ name, folder: localFolder(name) }));
}

export const wantsNews = ({ notify, quiet }: Partial<SettingsInput>): boolean => notify !== undefined || quiet === true;
