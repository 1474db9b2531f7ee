import type { Report } from '../format/report-format.ts';
import { checksLess, type Reach, reachOf, startsElsewhere, stopsSooner } from '../report/reach.ts';
import type { ApiReply } from '../service/api/api-format.ts';
import type { Crawl } from '../service/crawl-record.ts';
import { type SiteChange, scheduleNameOf } from '../service/sites/change-site.ts';
import { blankSite, type SiteRecord, siteName, siteNameOf, siteOfCrawl } from '../service/sites/site-record.ts';
import { originOf } from '../url/url-parts.ts';
import { type Backing, call, refusal } from './backing.ts';
import { inSettingsWords } from './settings-form.ts';

export interface Run extends Crawl {
  /** It saw less of the site than the run before it, so its report does not stand for the site. */
  isPart?: boolean;
}

/** A site is whatever has a record, a schedule or a run. */
export interface Site {
  record: SiteRecord;
  /** The newest first. */
  runs: Run[];
  schedules: ApiReply<'Schedule'>[];
}

/** A site as the list of all sites shows it. */
export interface SiteLine {
  name: string;
  url: string;
  /** Its newest run, and the one whose report stands for the site. */
  last?: Run;
  current?: Run;
  trend: Pick<Report['trend'][number], 'startedAt' | 'complete' | 'dead'>[];
  nextRun?: string;
}

const TREND_RUNS = 30;

const askedFor = ({ counts }: Run): number => (counts ? counts.urls + counts.external - counts.skipped : 0);
const isOfFolder = ({ reach, only }: Run): boolean => reach !== undefined && !reach.starts && !only;
const startsAtHome = ({ url }: Run): boolean => url === `${originOf(url)}/`;

/** Whether a run's settings kept it from something that the run before it saw, and that the site's settings ask for. */
function sawLess(run: Run, before: Run, wanted?: Reach): boolean {
  const { reach, stoppedBy } = run;
  // An earlier release's record has no reach.
  const others = [before.reach ?? [], wanted ?? []].flat();
  if (!reach || others.length === 0) return Boolean(stoppedBy && !before.stoppedBy && run.state === 'done');
  // Another start or a lower limit may well lead as far. A home page stands for its site.
  const isSmaller = askedFor(run) < askedFor(before);
  const mayMissStart = isSmaller && (!startsAtHome(run) || startsAtHome(before));
  return (
    others.every((other) => checksLess(reach, other)) ||
    (mayMissStart && others.every((other) => startsElsewhere(reach, other))) ||
    ((isSmaller || !before.stoppedBy) && others.every((other) => stopsSooner(reach, other, stoppedBy)))
  );
}

/**
 * A run that looks at less than the one before it would make problems vanish, which only the site's own runs may.
 * The console keeps no settings for a folder. There, what two runs in a row leave out is left out for good.
 */
function markParts({ record: { name, settings, loggedIn }, runs, schedules }: Site): void {
  const ownSchedule = !settings && schedules.length === 1 ? schedules[0]?.name : scheduleNameOf(name);
  let wanted = settings && reachOf({ settings, loggedIn });
  let before: Run | undefined;
  for (const run of runs.toReversed().filter(({ counts }) => counts)) {
    run.isPart = run.only
      ? runs.some((other) => other.counts && !other.only)
      : before !== undefined && run.schedule !== ownSchedule && sawLess(run, before, wanted);
    if (run.state !== 'done') continue;
    if (!run.isPart) before = run;
    if (!settings && isOfFolder(run)) wanted = run.reach;
  }
}

export const runsOfWhole = ({ runs }: Site): Run[] => runs.filter(({ isPart }) => !isPart);

/** A run that failed or was cancelled saw too little to take the place of an earlier one. */
export function currentRun(site: Site): Run | undefined {
  const runs = runsOfWhole(site);
  return runs.find(({ state }) => state === 'done') ?? runs.find(({ counts }) => counts);
}

export function lineOf(site: Site): SiteLine {
  const { record, runs, schedules } = site;
  const trend = runsOfWhole(site).flatMap(({ state, deadLinks, startedAt, stoppedBy }) =>
    state === 'done' && deadLinks !== undefined ? { startedAt, complete: !stoppedBy, dead: deadLinks } : [],
  );
  return {
    name: record.name,
    url: record.settings?.urls[0] ?? runs[0]?.url ?? schedules[0]?.settings.urls[0] ?? '',
    last: runs[0],
    current: currentRun(site),
    trend: trend.slice(0, TREND_RUNS).reverse(),
    nextRun: schedules.flatMap(({ nextRuns }) => nextRuns).sort()[0],
  };
}

/** An earlier release's record has only the dead URLs. */
function asRun(crawl: Crawl): Run {
  const { counts, error, deadLinks = counts && counts.dead + counts.externalDead } = crawl;
  return { ...crawl, deadLinks, error: error && inSettingsWords(error) };
}

export class Sites {
  constructor(private readonly backing: Backing) {}

  async record(name: string): Promise<SiteRecord | null> {
    if (siteName(name) !== name) return null;
    return call<SiteRecord>(this.backing, 'GET', ['sites', name]).catch((error) =>
      error.status === 404 ? null : Promise.reject(error),
    );
  }

  change(name: string, body: SiteChange): Promise<SiteRecord> {
    return call(this.backing, 'PATCH', ['sites', name], { body });
  }

  async all(): Promise<Site[]> {
    return [...(await this.joined(this.records())).values()].sort((a, b) =>
      a.record.name.localeCompare(b.record.name, 'en', { numeric: true }),
    );
  }

  async find(name: string): Promise<Site | undefined> {
    return (await this.joined(this.record(name).then((record) => (record ? [record] : [])))).get(name);
  }

  async named(name: string): Promise<Site> {
    const site = await this.find(name);
    if (!site) throw refusal(404, 'There is no site with that name.');
    return site;
  }

  async removeRuns(runs: Crawl[]): Promise<void> {
    const { notes } = this.backing;
    for (const { id } of runs) {
      await call(this.backing, 'DELETE', ['crawls', id]);
      await notes.remove(await notes.list(rechecksPrefix(id)));
    }
  }

  /** Obeys each site's `keepRuns`. The run that stands for a site stays, and so does all of a site that is being crawled. */
  async removeOldRuns(): Promise<void> {
    const records = await this.records();
    if (records.every(({ keepRuns }) => keepRuns === undefined)) return;
    for (const site of (await this.joined(records)).values()) {
      const { keepRuns } = site.record;
      if (keepRuns === undefined || site.runs.some(({ state }) => state === 'running')) continue;
      await this.removeRuns(site.runs.slice(keepRuns).filter((run) => run !== currentRun(site)));
    }
  }

  private async records(): Promise<SiteRecord[]> {
    return (await call<ApiReply<'SiteList'>>(this.backing, 'GET', ['sites'])).sites;
  }

  private async joined(coming: SiteRecord[] | Promise<SiteRecord[]>): Promise<Map<string, Site>> {
    const [records, crawls, schedules] = await Promise.all([coming, this.backing.crawls(), this.backing.schedules()]);
    const sites = new Map<string, Site>(records.map((record) => [record.name, { record, runs: [], schedules: [] }]));
    function siteCalled(name: string): Site {
      if (!sites.has(name)) sites.set(name, { record: blankSite(name), runs: [], schedules: [] });
      return sites.get(name) as Site;
    }
    for (const crawl of crawls) siteCalled(siteOfCrawl(crawl)).runs.push(asRun(crawl));
    for (const schedule of schedules) siteCalled(siteNameOf(schedule.settings.urls[0] ?? '')).schedules.push(schedule);
    for (const site of sites.values()) markParts(site);
    return sites;
  }
}

export const rechecksPrefix = (crawlId: string): string => `rechecks/${crawlId}/`;
