export { type ArchivedPage, countStoredWords, findStoredPage, type WordTotals } from './archive/stored-pages.ts';
export { CensusError } from './census-error.ts';
export type { Progress } from './crawl/progress.ts';
export { type Census, type CrawlOptions, crawl, resume } from './local/crawl-locally.ts';
export { localFolder, readLocalReport } from './local/report-places.ts';
export { REASONS, type Reason } from './reasons.ts';
export type { ChangeRow, ProblemRow, Report, UrlRow } from './report/report-format.ts';
export { SettingsError, type SettingsInput } from './settings/settings.ts';
