import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { StoredReport } from '../format/report-format.ts';
import type { CrawlOptions } from '../local/crawl-locally.ts';
import { MARKDOWN_FILE } from '../local/folder/repository-host.ts';
import { type ListSource, loadList } from '../local/list-file.ts';
import { type Census, ReportFolder } from '../local/report-folder.ts';
import {
  earlierRuns,
  newRunId,
  REPORTS,
  readLocalReport,
  siteFolder,
  type Whereabouts,
  wantsNews,
} from '../local/report-places.ts';
import { auditOfList, withNews } from '../local/with-news.ts';
import { CensusError } from '../model/census-error.ts';
import { ListError } from '../read/list/list-input.ts';
import { type CheckSettings, CRAWL_ONLY, parseCheck } from '../read/list/parse-check.ts';
import { defaultBaseline } from '../report/default-baseline.ts';
import { checkFailOn } from '../report/fail-on.ts';
import type { Subject } from '../report/likeness.ts';
import { grouped } from '../report/wording.ts';
import type { ApiReply, CrawlRequest, ScheduleRequest } from '../service/api/api-format.ts';
import { LARGEST_BODY } from '../service/api/request-reading.ts';
import { isLoggedIn, parseSettings, refuseBaseUrl, type SettingsInput } from '../settings/settings.ts';
import { ApiClient, ApiError } from './api-client.ts';
import { type Destination, downloadReport } from './download.ts';
import { crawlRemotely, type RemoteRun } from './remote-crawl.ts';

const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

/** Only a stack prices its runs. */
const ranOnStack = (report: StoredReport): boolean => report.cost !== undefined;

/** `notes` say why reports were passed over as baselines. The stack writes the report, and does not know of them. */
type StackCensus = Census<StoredReport> & { notes?: string[] };

async function namedBaseline(path: string): Promise<string> {
  const report = await readLocalReport(path);
  if (ranOnStack(report)) return report.id;
  throw new CensusError(`With --remote the baseline must come from the same stack; ${path} was made locally.`);
}

async function lastLikeRun(
  api: ApiClient,
  subject: Subject,
  where: Whereabouts,
): Promise<{ id?: string; notes: string[] }> {
  const { baseline, notes } = await defaultBaseline(await earlierRuns(where), subject, {
    takesCut: where.wantsNews,
    fits: ranOnStack,
    async faultOf({ report }) {
      const crawl = await api
        .crawl(report.id)
        .catch((error) => (error instanceof ApiError && error.status === 404 ? null : Promise.reject(error)));
      return crawl?.summary ? undefined : 'The stack does not have it.';
    },
  });
  return { id: baseline?.report.id, notes };
}

/** Runs a crawl on a deployed stack, and leaves the same report folder as a local one. */
export async function crawlOnStack(
  api: string,
  input: SettingsInput,
  options: CrawlOptions & RemoteRun,
): Promise<Census<StoredReport>> {
  return withNews(input, options, async () => runOnStack(api, input, subjectOf(input), options));
}

function refuseFolders({ urls = [] }: Partial<SettingsInput>): void {
  const folderStart = [urls]
    .flat()
    .find(
      (start) =>
        !/^https?:/i.test(start) && (isFolder(String(start)) || (MARKDOWN_FILE.test(start) && existsSync(start))),
    );
  if (folderStart)
    throw new CensusError(
      `${folderStart} is a ${isFolder(folderStart) ? 'folder' : 'file'} on this machine, which a stack cannot reach.`,
    );
}

function subjectOf(input: SettingsInput): Subject {
  refuseFolders(input);
  const { settings, secrets } = parseSettings(input);
  refuseBaseUrl(settings);
  return { settings, loggedIn: isLoggedIn(secrets) };
}

/** The same for a check. The list is read here, and only the columns that matter are sent. */
export async function checkOnStack(
  api: string,
  source: ListSource,
  input: CheckSettings,
  options: CrawlOptions & RemoteRun,
): Promise<Census<StoredReport>> {
  return withNews(auditOfList(source, input), options, async () => {
    const { request, subject } = await checkForStack(source, input);
    return runOnStack(api, request, subject, options);
  });
}

async function checkForStack(
  source: ListSource,
  input: CheckSettings,
): Promise<{ request: Omit<CrawlRequest, 'baseline'>; subject: Subject }> {
  const list = await loadList(source);
  const subject = parseCheck(list, input);
  // One settings file may serve a crawl and a check. The API refuses what a check can't use.
  const usable = Object.entries(input).filter(([key]) => key !== 'urls' && !CRAWL_ONLY.includes(key));
  const request = { ...Object.fromEntries(usable), list };
  const bytes = Buffer.byteLength(JSON.stringify(request));
  if (bytes <= LARGEST_BODY) return { request, subject };
  const sizes = `${grouped(bytes)} bytes, and a stack takes ${grouped(LARGEST_BODY)}`;
  throw new ListError(list, `its rows make a request of ${sizes}; split it, or check it without --remote`);
}

/** Adds or replaces a schedule of crawls or, with `list`, of checks. The list is read now, and the stack keeps its rows. */
export async function scheduleOnStack(
  api: string,
  name: string,
  input: Partial<SettingsInput>,
  { list, ...times }: Pick<ScheduleRequest, 'cron' | 'timeZone'> & { list?: ListSource },
): Promise<ApiReply<'Schedule'>> {
  if (list === undefined) refuseFolders(input);
  const request = list === undefined ? input : (await checkForStack(list, input)).request;
  return new ApiClient(api).putSchedule(name, { ...request, ...times });
}

async function runOnStack(
  api: string,
  input: CrawlRequest,
  subject: Subject,
  options: CrawlOptions & RemoteRun,
): Promise<StackCensus> {
  const { settings } = subject;
  const { out } = options;
  checkFailOn(settings, options.baseline);
  const site = siteFolder(settings.urls[0] ?? '');
  const wanted = options.baseline ?? settings.baseline ?? true;
  const { id: baseline, notes } =
    wanted === true
      ? await lastLikeRun(new ApiClient(api), subject, {
          site,
          out,
          wantsNews: wantsNews({ notify: input.notify, quiet: input.quiet }),
        })
      : { id: wanted ? await namedBaseline(wanted) : undefined, notes: [] };
  // The news is told from here, so the stack never sees the webhook.
  const request = { ...input, notify: undefined, quiet: undefined, failOn: settings.failOn, baseline };
  const census = await receive(out ?? join(site, newRunId(new Date())), (into) =>
    crawlRemotely(api, request, into, options),
  );
  return notes.length > 0 ? { ...census, notes } : census;
}

/** Downloads a finished crawl's report folder, which is published as that of a crawl is. */
export async function fetchFromStack(
  apiUrl: string,
  id: string,
  options: { out?: string; pages: boolean },
): Promise<Census<StoredReport>> {
  const api = new ApiClient(apiUrl);
  // Asked first, so that a mistyped id makes no folder.
  await api.crawl(id);
  return receive(options.out ?? join(REPORTS, id), (into) => downloadReport(api, id, into, options.pages));
}

function receive(path: string, download: (into: Destination) => Promise<StoredReport>): Promise<StackCensus> {
  return ReportFolder.claim(path, async (folder) => {
    const report = await download(folder.staging).catch(async (error) => {
      await folder.staging.clear();
      throw error;
    });
    return { ...(await folder.publish(report)), notes: folder.notes };
  });
}
