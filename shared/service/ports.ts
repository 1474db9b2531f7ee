import type { Clock } from '../model/clock.ts';
import type { Backend, Store } from '../model/ports.ts';
import type { Renderer } from '../render/renderer.ts';
import type { Blocker, CrawlEnding, CrawlRecord, ListPosition, Opening } from './crawl-record.ts';
import type { Deployment } from './deployment.ts';
import type { Notice } from './schedules/notice.ts';
import type { Schedule, ScheduleState } from './schedules/schedule.ts';
import type { ExecutionState, ExecutionStatus, WakeUpPlace } from './steps/execution-state.ts';

/** What the service runs on. Each function's role decides which parts it can use. */
export interface Cloud {
  deployment: Deployment;
  clock: Clock;
  store: SharedStore;
  registry: Registry;
  scheduleNotes: {
    read(name: string): Promise<ScheduleState>;
    note(name: string, news: ScheduleState): Promise<void>;
    forget(name: string): Promise<void>;
  };
  /** A sealed value opens only for the start URLs that it was sealed for. */
  secretBox: {
    seal(secrets: object | string, startUrls: string[]): Promise<Buffer>;
    open<Value>(sealed: Buffer, startUrls: string[]): Promise<Value>;
  };
  /** `start` does nothing if that execution exists. `statusOf` looks at a crawl's newest one. */
  executions: { start(state: ExecutionState): Promise<void>; statusOf(crawlId: string): Promise<ExecutionStatus> };
  /** Ends an execution's wait for a batch. After `hasEnded`, no later wait for that batch begins. */
  wakeUps: {
    placeOf(crawlId: string, batchId: number): WakeUpPlace;
    send(crawlId: string, batchId: number, hasEnded: boolean): Promise<void>;
  };
  notices: { publish(notice: Notice): Promise<void> };
  log: Record<'info' | 'warn' | 'error', (message: string, facts: Record<string, unknown>) => void>;
  /** Only where the stack has a browser, and the function fetches. */
  renderer?: Renderer;
  addMetric(name: string, count: number): void;
  backendOf(crawlId: string): Backend;
  /** Where a site's runs can be listed at little cost: their ids, newest first. Any may then be a schedule's baseline. */
  runsOf?(site: string): Promise<string[]>;
}

/** The store of all crawls, which users read too. */
export interface SharedStore extends Store {
  listPage(prefix: string, limit: number, after?: string): Promise<{ keys: string[]; more: boolean }>;
  /** The names of the objects directly under `prefix`. */
  namesIn(prefix: string): Promise<string[]>;
  /** Where a user with rights of their own finds a key. */
  addressOf(key: string): string;
  /** A link that needs no credentials. It may expire early, so sign when asked, never ahead. */
  link(key: string): Promise<string>;
}

/** Every crawl's state. `note` and `close` give `false`, and change nothing, if the crawl is over. */
export interface Registry {
  /** Records a crawl and locks its hosts, which `close` frees. */
  open(record: CrawlRecord): Promise<Opening>;
  /** Locks more hosts. If another crawl has one, this one gives way: it is `blockedBy` that, and holds no lock. */
  lockRedirectHosts(id: string, hosts: string[]): Promise<Blocker | null>;
  find(id: string): Promise<CrawlRecord | null>;
  note(id: string, news: Partial<Pick<CrawlRecord, 'progress' | 'cancelRequested'>>): Promise<boolean>;
  close(record: CrawlRecord, ending: CrawlEnding): Promise<boolean>;
  /** Newest first. */
  list(limit: number, after?: ListPosition): Promise<{ records: CrawlRecord[]; more: boolean }>;
  running(): AsyncIterable<CrawlRecord>;
  /** Forgets a crawl that is over. */
  remove(id: string): Promise<void>;
}

/** Keeps schedules and fires them. It throws a `SettingsError` for a schedule or a cursor that it refuses. */
export interface Scheduler {
  save(schedule: Schedule): Promise<void>;
  find(name: string): Promise<Schedule | null>;
  names(limit: number, after?: string): Promise<{ names: string[]; next: string | null }>;
  remove(name: string): Promise<void>;
}
