import { hash } from 'node:crypto';
import type { Crawl } from '../service/crawl-record.ts';
import { type Backing, refusal } from './backing.ts';
import type { Rechecked, Rules } from './jobs/finding-table.ts';
import { JobProcess } from './jobs/job-process.ts';
import type { Jobs } from './jobs/jobs.ts';
import { currentRun, rechecksPrefix, runsOfWhole, type Site } from './sites.ts';
import { type Pending, SlowAnswers } from './slow-answers.ts';

type Question = Exclude<keyof Jobs, 'crawl' | 'recheck'>;
type Asked<Name extends Question> = Omit<Parameters<Jobs[Name]>[0], 'path' | 'olderPath' | 'rules'> & { older?: Crawl };
export type Answer<Name extends keyof Jobs> = Awaited<ReturnType<Jobs[Name]>>;

/** These read the stored pages, which may take minutes, so they have a process of their own. */
const OF_PAGES: Question[] = ['search', 'links', 'edits', 'exported', 'prepare'];

/** Two smaller reports are compared in no time, and the processes keep only a few large ones. */
const [LARGE_URLS, MOST_AHEAD] = [20_000, 4];

const FIRST_ROWS = { offset: 0, limit: 50 };

/** Asks about reports. Other processes do the reading, so no screen waits for another's. */
export class Reports {
  private readonly processes = { rows: new JobProcess(), pages: new JobProcess() };
  private readonly answers = new SlowAnswers();
  /** The runs that were read ahead. */
  private readonly seen = new Set<string>();

  constructor(private readonly backing: Backing) {}

  /** The run with that id, or else the one that stands for the site. */
  runOf(site: Site, id?: string): Crawl {
    const run = id ? site.runs.find((one) => one.id === id) : currentRun(site);
    if (!run?.counts) throw refusal(404, id ? 'That run is gone, or has no report.' : 'This site has no report yet.');
    return run;
  }

  /** Gives a `Pending` if the answer takes longer than `patience`, in milliseconds. */
  async ask<Name extends Question>(
    site: Site,
    run: Crawl,
    name: Name,
    { older, ...asked }: Asked<Name>,
    patience?: number,
  ): Promise<Answer<Name> | Pending> {
    const needs = OF_PAGES.includes(name) ? 'pages' : 'rows';
    const rules = needs === 'rows' ? await this.rulesOf(site, run) : undefined;
    const key = [name, run.id, run.finishedAt, older?.id, rules?.key, asked];
    const work = async (onProgress: (progress: Pending['pending']) => void): Promise<Answer<Name>> => {
      const [path, olderPath] = await Promise.all(
        [run, older].map((one) => one && this.backing.reportOf(one.id, needs)),
      );
      const input = { ...asked, path, olderPath, rules } as unknown as Parameters<Jobs[Name]>[0];
      return this.processes[needs].run(name, input, { onProgress });
    };
    return this.answers.get(key, work, patience);
  }

  /** The same, for as long as it takes. */
  async wait<Name extends Question>(site: Site, run: Crawl, name: Name, asked: Asked<Name>): Promise<Answer<Name>> {
    for (;;) {
      const answer = await this.ask(site, run, name, asked);
      if (!('pending' in answer)) return answer as Answer<Name>;
    }
  }

  /** Starts both processes, and has each site's new report read before a screen asks for it. */
  async readAhead(sites: Site[]): Promise<void> {
    for (const process of Object.values(this.processes)) process.start();
    const fresh = sites.flatMap((site) => {
      const run = currentRun(site);
      return run && this.seen.size < this.seen.add(run.id).size ? { site, run, urls: run.counts?.urls ?? 0 } : [];
    });
    await Promise.allSettled(fresh.map(({ site, run }) => this.wait(site, run, 'overview', {})));
    // A stack's earlier reports and pages would have to be downloaded.
    const large = this.backing.isStack ? [] : fresh.filter(({ urls }) => urls >= LARGE_URLS);
    for (const { site, run } of large.sort((a, b) => b.urls - a.urls).slice(0, MOST_AHEAD)) {
      const older = runsOfWhole(site).find((one) => one.state === 'done' && one !== run);
      const ofRows = async (): Promise<void> => {
        await this.wait(site, run, 'documents', { chosen: {}, ...FIRST_ROWS });
        if (older) await this.wait(site, run, 'changes', { older }).then(() => this.wait(site, older, 'overview', {}));
      };
      const ofPages = async (): Promise<void> => {
        await this.wait(site, run, 'prepare', {});
        if (older) await this.wait(site, run, 'edits', { older, ...FIRST_ROWS });
      };
      await Promise.allSettled([ofRows(), ofPages()]);
    }
  }

  async noteRecheck(run: Crawl, rechecked: Rechecked): Promise<void> {
    const text = JSON.stringify(rechecked);
    await this.backing.notes.write(`${rechecksPrefix(run.id)}${Date.now()}.json`, Buffer.from(text));
  }

  close(): void {
    for (const process of Object.values(this.processes)) process.close();
  }

  private async rulesOf({ record: { accept, owners } }: Site, run: Crawl): Promise<Rules> {
    const { notes } = this.backing;
    const keys = await notes.list(rechecksPrefix(run.id));
    const rechecks = await Promise.all(keys.map(async (key) => JSON.parse(String(await notes.read(key)))));
    const today = new Date().toISOString().slice(0, 10);
    return { accept, owners, rechecks, today, key: hash('sha256', JSON.stringify([accept, owners, keys, today])) };
  }
}
