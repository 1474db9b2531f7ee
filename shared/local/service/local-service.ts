import { allUrlRows, hasFile } from '../../format/read-rows.ts';
import { CensusError } from '../../model/census-error.ts';
import { type Clock, systemClock } from '../../model/clock.ts';
import type { Backend, Folder, Ledger, VisitStatus } from '../../model/ports.ts';
import type { CrawlRecord } from '../../service/crawl-record.ts';
import { DEFAULT_TUNING, type Deployment } from '../../service/deployment.ts';
import type { Cloud } from '../../service/ports.ts';
import { fire } from '../../service/schedules/fire.ts';
import type { Firing, ScheduleState } from '../../service/schedules/schedule.ts';
import { siteOfCrawl } from '../../service/sites/site-record.ts';
import { reportPrefix, workPrefix } from '../../service/store-layout.ts';
import { MOST_URLS } from '../../settings/options.ts';
import { DiskStore } from '../disk-store.ts';
import { FolderLock } from '../folder-lock.ts';
import { CONSOLE_FOLDER, REPORTS } from '../report-places.ts';
import { FolderRegistry } from './folder-registry.ts';
import { FolderStore } from './folder-store.ts';
import { JsonFiles } from './json-files.ts';
import { keyBox } from './key-box.ts';
import { type Execute, LocalExecutions } from './local-executions.ts';
import { type Appointment, Timetable } from './timetable.ts';

const DEPLOYMENT: Deployment = {
  // These are for webhooks, which may be anywhere, as the command's may. Each crawl gets the ranges that its start allows.
  allowedRanges: ['0.0.0.0/0', '::/0'],
  ceilings: { maxUrls: MOST_URLS, maxTime: 604_800, canRender: true, isLocal: true },
  fetchingPlans: 0,
  tuning: DEFAULT_TUNING,
};

interface Wiring {
  linkTo(path: string): string;
  execute: Execute;
  log: Cloud['log'];
  clock?: Clock;
}

/** The stack's service on `./sitecensus-reports`. */
export interface LocalService {
  cloud: Cloud;
  registry: FolderRegistry;
  schedules: Timetable;
  fireDue(): Promise<void>;
  /** Cancels what runs, and frees the folder for another console. */
  close(): Promise<void>;
}

/** A lone process keeps no ledger, so only a finished report tells what was visited. */
async function visitIn(report: Folder, url: string): Promise<VisitStatus | null> {
  if (!(await hasFile(report, 'urls.jsonl'))) return null;
  for await (const rows of allUrlRows(report)) {
    const row = rows.find((one) => one.url === url && one.outcome !== 'skipped');
    if (row) return { url, number: 0, outcome: row.outcome, status: row.status };
  }
  return null;
}

export async function openLocalService({ execute, linkTo, log, clock = systemClock }: Wiring): Promise<LocalService> {
  const lock = await FolderLock.take(CONSOLE_FOLDER, REPORTS).catch(({ message, syscall }) => {
    throw new CensusError(syscall ? `Cannot write to ${REPORTS}: ${message}` : message.replace('crawl', 'console'));
  });
  const disk = new DiskStore(CONSOLE_FOLDER);
  const registry = new FolderRegistry(await JsonFiles.open<CrawlRecord>(disk, 'started/'));
  const schedules = new Timetable(await JsonFiles.open<Appointment>(disk, 'timetable/'), clock);
  const notes = await JsonFiles.open<ScheduleState>(disk, 'schedule-notes/');
  const store = new FolderStore(registry, linkTo);
  const executions = new LocalExecutions(() => cloud, registry, execute);
  const cloud: Cloud = {
    deployment: DEPLOYMENT,
    clock,
    store,
    registry,
    scheduleNotes: {
      read: async (name) => notes.values.get(name) ?? {},
      note: (name, news) => notes.set(name, { ...notes.values.get(name), ...news }),
      forget: (name) => notes.set(name, null),
    },
    secretBox: keyBox,
    executions,
    wakeUps: { placeOf: () => ({ key: '', expires: '' }), send: async () => {} },
    notices: { publish: async ({ subject }) => log.info(subject, {}) },
    log,
    addMetric: () => {},
    // The service only begins and ends a run here. The process that crawls has a backend of its own.
    backendOf(id) {
      const ledger: Pick<Ledger, 'readVisit'> = {
        readVisit: (url) => visitIn({ store, prefix: reportPrefix(id) }, url),
      };
      const backend: Partial<Backend> = { store, workPrefix: workPrefix(id), ledger: ledger as Ledger, clock };
      return backend as Backend;
    },
    runsOf: async (site) =>
      (await registry.all()).flatMap((crawl) =>
        crawl.state === 'done' && siteOfCrawl(crawl) === site ? crawl.id : [],
      ),
  };
  await executions.closeOrphans();

  const fireOrSay = (firing: Firing): Promise<void> =>
    fire(cloud, firing).catch((error) => log.error('schedule failed', { schedule: firing.schedule.name, error }));
  return {
    cloud,
    registry,
    schedules,
    fireDue: () => schedules.fireDue(fireOrSay),
    close: () => executions.cancelAll().finally(() => lock.release()),
  };
}
