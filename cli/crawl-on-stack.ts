import { statSync } from 'node:fs';
import { join } from 'node:path';
import { CensusError } from '../shared/census-error.ts';
import type { Census, CrawlOptions } from '../shared/local/crawl-locally.ts';
import type { RunHooks } from '../shared/local/local-run.ts';
import { ReportFolder } from '../shared/local/report-folder.ts';
import { lastCompleteRun, newRunId, readLocalReport, siteFolder } from '../shared/local/report-places.ts';
import type { Report } from '../shared/report/report-format.ts';
import { checkBaselineGiven, parseSettings, type SettingsInput } from '../shared/settings/settings.ts';
import { crawlRemotely } from './remote/remote-crawl.ts';

/** Only a stack prices its runs. */
const ranOnStack = (report: Report): boolean => report.cost !== undefined;

async function baselineId(site: string, { baseline, out }: CrawlOptions): Promise<string | undefined> {
  if (baseline === undefined)
    return out === undefined ? (await lastCompleteRun(site, ranOnStack))?.report.id : undefined;
  const report = await readLocalReport(baseline);
  if (!ranOnStack(report))
    throw new CensusError(`With --remote the baseline must come from the same stack; ${baseline} was made locally.`);
  return report.id;
}

/** Runs a crawl on a deployed stack, and leaves the same report folder as a local one. */
export async function crawlOnStack(
  api: string,
  input: SettingsInput,
  options: CrawlOptions & Required<RunHooks>,
): Promise<Census> {
  const folderStart = [input.urls]
    .flat()
    .find((start) => !/^https?:/i.test(start) && statSync(String(start), { throwIfNoEntry: false })?.isDirectory());
  if (folderStart) throw new CensusError(`${folderStart} is a folder on this machine, which a stack cannot reach.`);
  const { settings } = parseSettings(input);
  checkBaselineGiven(settings, options.baseline);

  const site = siteFolder(settings.urls[0] ?? '');
  const baseline = await baselineId(site, options);
  const folder = await ReportFolder.claim(options.out ?? join(site, newRunId(new Date())));
  try {
    const report = await crawlRemotely(api, { ...input, baseline }, { ...options, downloadTo: folder.staging });
    const isInterrupted = report.stoppedBy === 'cancelled' || report.stoppedBy === 'error';
    if (isInterrupted && (await folder.publishedId()) !== null)
      return { report, folder: folder.staging, resumeFrom: null };
    await folder.publish();
    return { report, folder: folder.path, resumeFrom: null };
  } catch (error) {
    await folder.abandon();
    throw error;
  }
}
