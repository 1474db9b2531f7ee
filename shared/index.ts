import type { Diagnosis, DoctorOptions } from './client/doctor/doctor.ts';

export type { DoctorCheck } from './client/doctor/check.ts';
export type { DocumentRow } from './format/document-row.ts';
export type { Report, Section, StoredReport } from './format/report-format.ts';
export type { ChangeRow, UrlRow } from './format/row-format.ts';
export { check, crawl, resume } from './local/crawl-locally.ts';
export type { CrawlOptions } from './local/folder-site.ts';
export type { ListSource } from './local/list-file.ts';
export type { Census } from './local/report-folder.ts';
export { localFolder, readLocalReport } from './local/report-places.ts';
export { CensusError } from './model/census-error.ts';
export type { Finding as ProblemRow } from './model/finding.ts';
export type { Progress } from './model/progress.ts';
export { REASONS, type Reason } from './model/reason.ts';
export type { CheckSettings } from './read/list/parse-check.ts';
export { exitCodeOf } from './report/fail-on.ts';
export type { News } from './report/news/news.ts';
export { SettingsError, type SettingsInput } from './settings/settings.ts';
export { type ArchivedFile, findArchivedFile } from './stored/archived-files.ts';
export { type Difference, diffReports } from './stored/diff/diff.ts';
export type { Passage } from './stored/diff/passages.ts';
export { type Export, exportReport } from './stored/export/export.ts';
export type { IndexOptions } from './stored/index-file.ts';
export { findStoredLinks, type StoredLinks } from './stored/links.ts';
export { type ArchivedPage, findStoredPage } from './stored/pages.ts';
export { type QueryOptions, type QueryRow, query } from './stored/query.ts';
export { type SearchOptions, type SearchPlace, search } from './stored/search/search.ts';
export type { Unsearched } from './stored/search/unsearched.ts';
export { countStoredWords, findStoredWords, type WordPlace, type WordTotals } from './stored/words.ts';
export type { Diagnosis, DoctorOptions };

/** Tries a deployed stack from end to end. Only this loads the AWS signer. */
export async function doctor(apiUrl: string, options?: DoctorOptions): Promise<Diagnosis> {
  return (await import('./client/doctor/doctor.ts')).doctor(apiUrl, options);
}

/** Tells what became of each page of an old site on a new one, and writes redirect maps. */
export const compare: typeof import('./moving/compare.ts').compare = async (...given) =>
  (await import('./moving/compare.ts')).compare(...given);

/** Reads again the pages that hold a report's problems, and tells which are fixed. */
export const recheck: typeof import('./fixing/recheck.ts').recheck = async (...given) =>
  (await import('./fixing/recheck.ts')).recheck(...given);

/** Repairs a report's links in the site's source files, or only gives the diff. */
export const fix: typeof import('./fixing/fix.ts').fix = async (...given) =>
  (await import('./fixing/fix.ts')).fix(...given);

export type { Fixes, FixOptions } from './fixing/fix.ts';
export type { Recheck, RecheckOptions } from './fixing/recheck.ts';
export type { CompareOptions } from './moving/compare.ts';
export type { Move, MoveRow } from './moving/move.ts';
