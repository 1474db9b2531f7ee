import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { StoredReport } from '../format/report-format.ts';
import { type CrawlOptions, type FolderSite, folderSite, nextRun, runAt } from '../local/folder-site.ts';
import { loadList } from '../local/list-file.ts';
import { type Census, ReportFolder } from '../local/report-folder.ts';
import { REPORTS, readLocalReport } from '../local/report-places.ts';
import { type Audit, withNews } from '../local/with-news.ts';
import { CensusError } from '../model/census-error.ts';
import { ListError } from '../read/list/list-input.ts';
import { type Check, CRAWL_ONLY, parseCheck } from '../read/list/parse-check.ts';
import { grouped } from '../report/wording.ts';
import type { ApiReply, CrawlRequest, ScheduleRequest } from '../service/api/api-format.ts';
import { LARGEST_BODY } from '../service/api/request-reading.ts';
import { parseSettings, refuseBaseUrl, type SettingsInput } from '../settings/settings.ts';
import { ApiClient, ApiError } from './api-client.ts';
import { downloadReport } from './download.ts';
import { crawlRemotely, type RemoteHooks } from './remote-crawl.ts';

const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

/** `notes` say why reports were passed over as baselines. The stack writes the report, and does not know of them. */
type StackCensus = Census<StoredReport> & { notes?: string[] };

/** The site's runs that the stack can compare with. Only a stack prices its runs. */
const runsOnStack = (api: string): Pick<FolderSite, 'faultOf' | 'baselineAt'> => ({
  async faultOf(_, { id, cost }) {
    if (!cost) return 'It was made on this machine, and a stack compares only with its own runs.';
    const crawl = await new ApiClient(api)
      .crawl(id)
      .catch((error) => (error instanceof ApiError && error.status === 404 ? null : Promise.reject(error)));
    return crawl?.summary ? undefined : 'The stack does not have it.';
  },
  async baselineAt(path) {
    const { id, cost } = await readLocalReport(path);
    if (cost) return { ...runAt(path), id };
    throw new CensusError(`With --remote the baseline must come from the same stack; ${path} was made locally.`);
  },
});

/** Runs a crawl or a check on a deployed stack, and leaves the same report folder as a local one. */
export function auditOnStack(api: string, audit: Audit, options: CrawlOptions & RemoteHooks): Promise<StackCensus> {
  return withNews(audit, options, async () => {
    const { request, check } = await requestOf(audit);
    const subject = check ?? parseSettings(request);
    refuseBaseUrl(subject.settings);
    // The news is told from here, so the stack never sees the webhook.
    const sent = { ...request, notify: undefined, quiet: undefined, failOn: subject.settings.failOn };
    const site = { ...folderSite(subject, audit.input, options.out), ...runsOnStack(api) };
    return nextRun(site, options, async (folder, { baseline, notes }) => {
      const crawling = crawlRemotely(api, { ...sent, baseline: baseline?.id }, folder.staging, options);
      return { ...(await receive(folder, crawling)), notes };
    });
  });
}

/** A list is read here, and only the columns that matter are sent. */
async function requestOf({
  input,
  list: source,
}: Audit): Promise<{ request: Omit<CrawlRequest, 'baseline'>; check?: Check }> {
  if (source === undefined) {
    for (const start of [input.urls ?? []].flat().filter((one) => !/^https?:/i.test(one))) {
      const kind = isFolder(String(start)) ? 'folder' : existsSync(String(start)) && 'file';
      if (kind) throw new CensusError(`${start} is a ${kind} on this machine, which a stack cannot reach.`);
    }
    return { request: input };
  }
  const list = await loadList(source);
  const check = parseCheck(list, input);
  // One settings file may serve a crawl and a check. The API refuses what a check can't use.
  const usable = Object.entries(input).filter(([key]) => key !== 'urls' && !CRAWL_ONLY.includes(key));
  const request = { ...Object.fromEntries(usable), list };
  const bytes = Buffer.byteLength(JSON.stringify(request));
  if (bytes <= LARGEST_BODY) return { request, check };
  const sizes = `${grouped(bytes)} bytes, and a stack takes ${grouped(LARGEST_BODY)}`;
  throw new ListError(list, `its rows make a request of ${sizes}; split it, or check it without --remote`);
}

/** Adds or replaces a schedule of crawls or, with `list`, of checks. The list is read now, and the stack keeps its rows. */
export async function scheduleOnStack(
  api: string,
  name: string,
  input: Partial<SettingsInput>,
  { list, ...times }: Pick<ScheduleRequest, 'cron' | 'timeZone'> & Pick<Audit, 'list'>,
): Promise<ApiReply<'Schedule'>> {
  const { request } = await requestOf({ input, list });
  return new ApiClient(api).call('PUT', ['schedules', name], { body: { ...request, ...times } });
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
  return ReportFolder.claim(options.out ?? join(REPORTS, id), (folder) =>
    receive(folder, downloadReport(api, id, folder.staging, options.pages)),
  );
}

async function receive(folder: ReportFolder, download: Promise<StoredReport>): Promise<Census<StoredReport>> {
  const report = await download.catch(async (error) => {
    await folder.staging.clear();
    throw error;
  });
  return folder.publish(report);
}
