import { createHash, randomUUID } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { damageIn } from '../format/read-rows.ts';
import { CensusError } from '../model/census-error.ts';
import { systemClock } from '../model/clock.ts';
import { checkBaselineTells } from '../report/comparing/known-findings.ts';
import { checkFailOn } from '../report/fail-on.ts';
import type { RunScope } from '../report/likeness.ts';
import { type Baseline, type Choice, chooseBaseline, type Run, type Site } from '../service/site.ts';
import { SiteBook } from '../service/sites/site-book.ts';
import { siteName, siteNameOf, withSiteRules } from '../service/sites/site-record.ts';
import { mountOf, targetWithin } from '../url/mount.ts';
import { DiskStore } from './disk-store.ts';
import type { LocalMount } from './folder/start-points.ts';
import type { RunHooks } from './local-run.ts';
import { ReportFolder } from './report-folder.ts';
import { CONSOLE_FOLDER, localFolder, REPORTS, readLocalReport } from './report-places.ts';
import { STAGING } from './report-store.ts';
import type { Audit } from './with-news.ts';

export interface CrawlOptions extends RunHooks {
  /** The report folder. By default a new one under `./sitecensus-reports/<site>/`. */
  out?: string;
  /** An earlier report to compare with, or `false` for none. By default the last run that is like this one. */
  baseline?: string | false;
}

type LocalSubject = Omit<RunScope, 'mounts'> & { mounts?: LocalMount[] };

export interface FolderSite extends Site {
  /** Throws a `CensusError` if the report at `path` cannot serve, so that no crawl is wasted. */
  baselineAt(path: string): Promise<Baseline>;
}

export const runAt = (path: string): Run => ({ name: path, folder: localFolder(path) });

function nameOf({
  settings: {
    urls: [url = ''],
  },
  mounts,
}: LocalSubject): string {
  const root = mountOf(mounts, url)?.root;
  return root === undefined ? siteNameOf(url) : siteName(basename(root));
}

/** With the acceptances and owners that a console has kept for its site. */
export async function underSiteRules<Subject extends LocalSubject>(subject: Subject): Promise<Subject> {
  const site = await new SiteBook(new DiskStore(CONSOLE_FOLDER)).find(nameOf(subject));
  return { ...subject, settings: withSiteRules(subject.settings, site) };
}

/** The name of a run's folder. It sorts by time. */
export const runName = (startedAt: string, unique: string): string =>
  `${startedAt.replace(/[-:.]/g, '')}-${unique.slice(-4)}`;

/**
 * A site's runs lie in one folder, which is named for its host or its built folder. With `out` its only run is the one
 * there, and that is compared with only for news.
 */
export function folderSite(subject: LocalSubject, { notify, quiet }: Audit['input'], out?: string): FolderSite {
  const name = nameOf(subject);
  const wantsNews = notify !== undefined || quiet === true;
  return {
    ...subject,
    name,
    wantsNews,
    async runs() {
      const ids = out === undefined ? await readdir(join(REPORTS, name)).catch(() => []) : [];
      const paths = out !== undefined && wantsNews ? [out] : ids.sort().map((id) => join(REPORTS, name, id));
      return paths.reverse().flatMap((path) => (existsSync(`${path}/`) ? runAt(path) : []));
    },
    faultOf: async (folder, report) => [...(await damageIn(folder, report)).values()][0],
    async baselineAt(path) {
      if (out !== undefined && resolve(path) === resolve(out, STAGING))
        throw new CensusError(`The new run would be built in ${path}. Copy the baseline elsewhere first.`);
      const [run, report] = [runAt(path), await readLocalReport(path)];
      const damage = await damageIn(run.folder, report);
      if (damage.has('urls.jsonl')) throw new CensusError(damage.get('urls.jsonl'));
      await checkBaselineTells(subject.settings, run.folder, report, damage);
      return { ...run, id: report.id, damaged: [...damage.keys()] };
    },
  };
}

/** Gives a site's next run its baseline, its id and its folder. `execute` carries it out, here or on a stack. */
export async function nextRun<Result>(
  site: FolderSite,
  { out, baseline: path, clock = systemClock }: CrawlOptions,
  execute: (folder: ReportFolder, start: Choice & { id: string; startedAt: string }) => Promise<Result>,
): Promise<Result> {
  checkFailOn(site.settings, path);
  const named = path === undefined ? undefined : !!path && (await site.baselineAt(path));
  const { baseline, notes } = await chooseBaseline(site, named);
  const startedAt = new Date(clock.now()).toISOString();
  const id = runName(startedAt, randomUUID());
  return ReportFolder.claim(out ?? join(REPORTS, site.name, id), (folder) =>
    execute(folder, { id, startedAt, baseline, notes: notes?.length ? notes : folder.notes }),
  );
}

/** A digest, so that a report that is passed around does not show the paths of this machine. */
export function placeOf({ mounts = [], list, settings }: LocalSubject): string | undefined {
  const places = mounts.map((mount) => {
    const named = mount.isSelection ? settings.urls.filter((url) => mountOf(mounts, url) === mount) : [];
    return [mount.root, ...named.map((url) => targetWithin(mount.url, url)).sort()];
  });
  // A pipe has another real path each time.
  if (list?.file && existsSync(list.file) && !/^\/(dev|proc)\//.test(resolve(list.file)))
    places.push([realpathSync(list.file)]);
  return places.length > 0 ? createHash('sha256').update(JSON.stringify(places)).digest('hex').slice(0, 16) : undefined;
}
