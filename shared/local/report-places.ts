import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { readReport } from '../format/read-rows.ts';
import type { StoredReport } from '../format/report-format.ts';
import { CensusError } from '../model/census-error.ts';
import type { Folder } from '../model/ports.ts';
import { ifMissing } from './durable-file.ts';
import { ReportStore, STAGING } from './report-store.ts';

export const REPORTS = 'sitecensus-reports';
/** What a console keeps beside the reports. No site's folder can have this name. */
export const CONSOLE_FOLDER = join(REPORTS, '@console');

export function localFolder(path: string): Folder {
  return { store: new ReportStore(path), prefix: '', path };
}

/** What to do with a folder that holds no report. */
async function adviceOn(path: string): Promise<string> {
  const names = await readdir(path).catch(ifMissing(null));
  if (!names) throw new CensusError(`There is no folder ${path}.`);
  const newest = names.sort().findLast((name) => existsSync(join(path, name, 'report.json')));
  if (newest) return ` The newest report in it is ${join(path, newest)}`;
  return names.includes(STAGING) ? ` To finish its crawl, run: sitecensus resume ${path}` : '';
}

export async function readLocalReport(path: string): Promise<StoredReport> {
  try {
    return await readReport(localFolder(path), path, () => adviceOn(path));
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).syscall) throw error;
    throw new CensusError(`${path} cannot be read: ${(error as Error).message}.`);
  }
}
