import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { findReport } from '../format/read-rows.ts';
import type { StoredReport } from '../format/report-format.ts';
import { CensusError } from '../model/census-error.ts';
import type { Folder } from '../model/ports.ts';
import { ReportStore } from './report-move.ts';
import { STAGING } from './staging.ts';

export const REPORTS = 'sitecensus-reports';

export function localFolder(path: string): Folder {
  return { store: new ReportStore(path), prefix: '' };
}

export async function readLocalReport(path: string): Promise<StoredReport> {
  const report = await findReport(localFolder(path), path);
  if (report) return report;
  const names = await readdir(path).catch(() => null);
  if (!names) throw new CensusError(`There is no folder ${path}.`);
  const newest = names.sort().findLast((name) => existsSync(join(path, name, 'report.json')));
  const hint = newest ? ` The newest report in it is ${join(path, newest)}` : '';
  const next = names.includes(STAGING) && !newest ? ` To finish its crawl, run: sitecensus resume ${path}` : hint;
  throw new CensusError(`${path} holds no report.json.${next}`);
}
