import { readReport } from '../format/read-rows.ts';
import type { StoredReport } from '../format/report-format.ts';
import type { Folder } from '../model/ports.ts';
import { ReportStore } from './report-move.ts';

export const REPORTS = 'sitecensus-reports';

export function localFolder(path: string): Folder {
  return { store: new ReportStore(path), prefix: '' };
}

export function readLocalReport(path: string): Promise<StoredReport> {
  return readReport(localFolder(path), path);
}
