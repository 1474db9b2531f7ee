export { type Census, type CrawlOptions, crawl, resume } from './local/crawl-locally.ts';
export { localFolder, readLocalReport } from './local/report-places.ts';
export { CensusError } from './model/census-error.ts';
export type { Finding as ProblemRow } from './model/finding.ts';
export type { Progress } from './model/progress.ts';
export { REASONS, type Reason } from './model/reason.ts';
export type { ChangeRow, Report, StoredReport, UrlRow } from './report/report-format.ts';
export { type ArchivedPage, countStoredWords, findStoredPage, type WordTotals } from './report/stored-pages.ts';
export { SettingsError, type SettingsInput } from './settings/settings.ts';
