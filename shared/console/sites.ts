import type { Report } from '../format/report-format.ts';
import type { ApiReply } from '../service/api/api-format.ts';
import { type Crawl, limitOfRun } from '../service/crawl-record.ts';
import type { SiteChange } from '../service/sites/change-site.ts';
import { blankSite, type SiteRecord, siteName, siteNameOf, siteOfCrawl } from '../service/sites/site-record.ts';
import { type Backing, call, refusal } from './backing.ts';

/** A site is whatever has a record, a schedule or a run. */
export interface Site {
  record: SiteRecord;
  /** The newest first. */
  runs: Crawl[];
  schedules: ApiReply<'Schedule'>[];
}

/** A site as the list of all sites shows it. */
export interface SiteLine {
  name: string;
  url: string;
  /** Its newest run, and the one whose report stands for the site. */
  last?: Crawl;
  current?: Crawl;
  trend: Pick<Report['trend'][number], 'startedAt' | 'complete' | 'dead'>[];
  nextRun?: string;
}

const TREND_RUNS = 30;

/** A check of a list says nothing of the rest of a site, and nor does a crawl of a part that its settings do not ask for. */
function runsOfWhole({ record: { settings }, runs }: Site): Crawl[] {
  const mayBePart = !settings || limitOfRun(null, { include: settings.include }) !== undefined;
  const whole = runs.filter(({ only, counts }) => counts && (!only || (only === 'included' && mayBePart)));
  return whole.length > 0 ? whole : runs;
}

/** A run that failed or was cancelled saw too little to take the place of an earlier one. */
export function currentRun(site: Site): Crawl | undefined {
  const runs = runsOfWhole(site);
  return runs.find(({ state }) => state === 'done') ?? runs.find(({ counts }) => counts);
}

export function lineOf(site: Site): SiteLine {
  const { record, runs, schedules } = site;
  const trend = runsOfWhole(site).flatMap(({ state, counts, startedAt, stoppedBy }) =>
    state === 'done' && counts ? { startedAt, complete: !stoppedBy, dead: counts.dead + counts.externalDead } : [],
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
    for (const crawl of crawls) siteCalled(siteOfCrawl(crawl)).runs.push(crawl);
    for (const schedule of schedules) siteCalled(siteNameOf(schedule.settings.urls[0] ?? '')).schedules.push(schedule);
    return sites;
  }
}

export const rechecksPrefix = (crawlId: string): string => `rechecks/${crawlId}/`;
