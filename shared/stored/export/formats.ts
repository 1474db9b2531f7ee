import type { StoredReport } from '../../format/report-format.ts';
import type { Folder } from '../../model/ports.ts';
import type { IndexOptions } from '../index-file.ts';

/** What a format is given. Its files are drafts, which take their places once it has ended. */
export interface ExportJob {
  folder: Folder;
  report: StoredReport;
  options: IndexOptions;
  /** The name of the file that was asked for. */
  name: string;
  /** Where to write that file, or another beside it. */
  draft(name: string): string;
  /** Writes a draft, and takes pieces no faster than the disk does. */
  save(name: string, pieces: Iterable<Uint8Array | string> | AsyncIterable<Uint8Array | string>): Promise<void>;
  /** Tells the user what was split or left out. */
  note(text: string): void;
}

/** By the ending of the file's name. Each is loaded when it is asked for. */
export const EXPORT_FORMATS: Record<string, (job: ExportJob) => Promise<void>> = {
  '.xlsx': async (job) => (await import('./workbook.ts')).writeWorkbook(job),
  '.sqlite': async (job) => (await import('./database.ts')).writeDatabase(job),
  '.xml': async (job) => (await import('./sitemap.ts')).writeSitemap(job),
  '.wacz': async (job) => (await import('./wacz.ts')).writeWacz(job),
};

export const EXPORT_ENDINGS = Object.keys(EXPORT_FORMATS);
