import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { upgraded } from '../format/read-rows.ts';
import type { Report, StoredReport } from '../format/report-format.ts';
import { CensusError } from '../model/census-error.ts';
import type { Folder } from '../model/ports.ts';
import type { ListInput } from '../read/list/list-input.ts';
import { OPTIONS } from '../settings/options.ts';
import { parseSettings, type SettingsInput } from '../settings/settings.ts';
import type { CrawlSpec, Selection } from '../settings/spec.ts';
import { mountOf } from '../url/mount.ts';
import { PLACEHOLDER } from '../url/secret-params.ts';
import { auditHere } from './crawl-locally.ts';
import { MARKDOWN_FILE } from './folder/repository-host.ts';
import { type LocalMount, mountFolders } from './folder/start-points.ts';
import { namesOf } from './folder/static-host.ts';
import type { RunHooks } from './local-run.ts';
import { localFolder } from './report-places.ts';
import type { Audit } from './with-news.ts';

/** Settings, such as secrets and pace, take the place of the report's own. */
export interface SecondLookOptions
  extends Pick<RunHooks, 'signal' | 'onProgress' | 'clock'>,
    Omit<SettingsInput, 'urls' | 'notify'> {
  /** The crawl's start URLs again, if they had a secret, or its folders, if they lie elsewhere now. */
  starts?: string[];
}

/** What a run saw. There is no report if not even a start URL answered, and then `whyInconclusive` says so. */
export interface SecondLook {
  seen?: { folder: Folder; report: Report };
  whyInconclusive?: string;
}

/** These steered the first run, or added to its report. They bear on no verdict. Nor does a report say where a password goes. */
const NOT_AGAIN = 'urls maxUrls maxDepth maxTime order focus words store archive failOn baseline quiet login'.split(
  ' ',
);

function settingsOf({ settings }: StoredReport): Partial<SettingsInput> {
  return Object.fromEntries(Object.entries(settings).filter(([key]) => key in OPTIONS && !NOT_AGAIN.includes(key)));
}

async function mountAgain(url: string, path: string | undefined, startUrls: string[]): Promise<LocalMount[]> {
  if (path === undefined || !existsSync(path)) {
    const folder = path === undefined ? 'a folder that it does not name' : `the folder ${path}, which is not here`;
    throw new CensusError(`The report is of ${folder}. Name it with --start.`);
  }
  // A repository need not have Markdown at its top, where only some of its files were named.
  const files = startUrls.filter((start) => MARKDOWN_FILE.test(start) && mountOf([{ url }], start));
  const whole = await mountFolders([path], url).catch((error) => (files.length > 0 ? null : Promise.reject(error)));
  if (whole && (files.length === 0 || whole.mounts[0]?.isMarkdown)) return whole.mounts;
  const named = files.map((start) => join(path, ...namesOf(start.slice(url.length))));
  return (await mountFolders(named, url)).mounts.map((mount) => ({ ...mount, isSelection: false }));
}

async function siteOf(report: StoredReport, starts: string[]): Promise<{ urls: string[]; mounts: LocalMount[] }> {
  const isFolder = (start: string): boolean => !/^https?:/i.test(start) && existsSync(start);
  const [paths, typed] = [starts.filter(isFolder), starts.filter((start) => !isFolder(start))];
  const mounts: LocalMount[] = [];
  for (const [index, url] of upgraded(report).folderUrls.entries())
    mounts.push(...(await mountAgain(url, paths[index] ?? report.folders?.[index]?.path, report.startUrls)));
  const served = report.startUrls.filter((url) => !mountOf(mounts, url));
  // The first release wrote secret parameters.
  const known = served.length > 0 ? parseSettings({ urls: served }).settings.urls : [];
  if (typed.length > 0 && !parseSettings({ urls: typed }).settings.urls.every((url) => known.includes(url)))
    throw new CensusError(`--start takes only what the crawl began with, in order: ${report.startUrls.join(' ')}`);
  const hidden = typed.length > 0 ? undefined : served.find((url) => PLACEHOLDER.test(url));
  if (hidden) throw new CensusError(`The crawl began with a secret. Give --start with it again, for ${hidden}`);
  const inFolders = report.startUrls.filter((url) => mountOf(mounts, url));
  return { urls: [...inFolders, ...(typed.length > 0 ? typed : served)], mounts };
}

/**
 * Looks at a part of a report's site again, as its run did: a selection of a crawl, or rows of a list. The new report
 * lies in a temporary folder, which is gone when `use` returns.
 */
export async function lookAgain<Result>(
  report: StoredReport,
  part: (Partial<Selection> & Pick<CrawlSpec, 'cookieWays'>) | { list: ListInput },
  { signal, onProgress, clock, starts = [], ...given }: SecondLookOptions,
  use: (look: SecondLook) => Promise<Result>,
): Promise<Result> {
  const defined = Object.entries(given).filter(([, value]) => value !== undefined);
  const input: Audit['input'] = { ...settingsOf(report), ...Object.fromEntries(defined), notify: undefined };
  const audit: Audit = { input };
  if ('list' in part) audit.list = part.list;
  else {
    const { cookieWays, ...chosen } = part;
    const selection = { pages: [], unlinked: [], urls: [], inSitemaps: [], unsafe: [], ...chosen };
    const { urls, mounts } = await siteOf(report, starts);
    Object.assign(input, { urls, sitemap: selection.inSitemaps.length > 0 });
    audit.again = { mounts, selection, cookieWays };
  }
  if (!parseSettings({ urls: report.startUrls, ...input }).loggedIn && report.loggedIn)
    throw new CensusError('The crawl was logged in. Give its secrets again, as with --header or --login.');

  const scratch = await mkdtemp(join(tmpdir(), 'sitecensus-'));
  try {
    const out = join(scratch, 'report');
    const look = await auditHere(audit, { out, baseline: false, signal, onProgress, clock }).then(
      (census): SecondLook => ({
        seen: { folder: localFolder(census.folder), report: census.report },
        whyInconclusive: census.report.whyInconclusive,
      }),
      (error): SecondLook => {
        if (!(error instanceof CensusError)) throw error;
        return { whyInconclusive: error.message.replace(/ The report is .*/s, '') };
      },
    );
    if (signal?.aborted) throw new CensusError('It was cancelled.');
    return await use(look);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
