import { join } from 'node:path';
import { Network } from '../fetch/network.ts';
import { connectionsFor } from '../fetch/ramp.ts';
import type { Report } from '../format/report-format.ts';
import { CensusError } from '../model/census-error.ts';
import { type Clock, systemClock } from '../model/clock.ts';
import type { Backend, Tuning } from '../model/ports.ts';
import type { Progress } from '../model/progress.ts';
import type { Visit } from '../model/visit.ts';
import type { CrawlState } from '../plan/crawl-state.ts';
import { Planner } from '../plan/planner.ts';
import { BrowserRenderer } from '../render/browser-renderer.ts';
import { type PlanState, planRun, reportRun } from '../service/life-cycle.ts';
import { firstState } from '../service/steps/execution-state.ts';
import type { Secrets } from '../settings/settings.ts';
import type { CrawlSpec } from '../settings/spec.ts';
import { batchOfPart, endOfTime, partsPrefix, requestStop, type StopReason } from '../storage/scratch.ts';
import { spoolPrefix } from '../storage/spool.ts';
import { BatchRun } from '../worker/batch-run.ts';
import { ReadingThread } from '../worker/reading-thread.ts';
import { TaskRunner } from '../worker/task-runner.ts';
import { DiskArchive } from './disk-archive.ts';
import { FolderTransport } from './folder/folder-transport.ts';
import { MountedFolders } from './folder/mounted-folders.ts';
import type { LocalMount } from './folder/start-points.ts';
import { InProcessQueue } from './in-process-queue.ts';
import { LoneLedger } from './lone-ledger.ts';
import { localFolder } from './report-places.ts';
import { type Staging, WORK } from './staging.ts';

/** Fewer queued URLs are read before a thread would have started. */
const WORTH_A_THREAD = 24;

/** A kill loses three parts, 128 unread pages and the requests in flight. That stays under 500. */
const tuningFor = (concurrency: number): Tuning => ({
  lanes: 1,
  connectionsALane: concurrency,
  batchSize: 1000,
  partSize: concurrency > 64 ? 35 : 100,
  lingerMs: 250,
  resendAfterMs: Number.POSITIVE_INFINITY,
  snapshotLinks: 5_000_000,
});

/** The spec of a run on this machine, with what it reads here. */
export interface LocalSpec extends CrawlSpec {
  mounts: LocalMount[];
  /** What `resume` must be given again: names of headers, origins that had a password, and secret parameters. */
  needs: { headers: string[]; logins: string[]; params: string[] };
}

export interface RunHooks {
  /** Aborting it stops the crawl, and leaves a partial report. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** A reader threw, so the URL is `unsure`. */
  onReadError?: (url: string, error: unknown) => void;
  clock?: Clock;
  /** One that was started early. The run closes it. */
  reader?: ReadingThread;
}

/** The hooks of a run that someone watches and can cancel. */
export type AttendedHooks = RunHooks & Required<Pick<RunHooks, 'signal' | 'onProgress'>>;

/** One process that plans, fetches and reports in a staging folder. */
export class LocalRun {
  private readonly backend: Backend;
  private readonly queue: InProcessQueue;
  private readonly folders: MountedFolders;
  private readonly transport: FolderTransport;
  private readonly reader: ReadingThread;
  private readonly browser = new BrowserRenderer();
  private readonly runner: TaskRunner;
  /** What workers have seen, which is ahead of Plan but for the results that a resumed run finds waiting. */
  private readonly live = { done: 0, dead: 0 };
  private planned: Progress = { done: 0, queued: 0, dead: 0 };
  private wake = (): void => {};
  private stop: StopReason | null = null;
  private failure: { error: unknown } | null = null;

  constructor(
    staging: Staging,
    private readonly spec: LocalSpec,
    secrets: Secrets,
    private readonly hooks: RunHooks,
  ) {
    this.reader = hooks.reader ?? new ReadingThread();
    const onCommit = (): void => this.wake();
    this.queue = new InProcessQueue(async (batch) => {
      await new BatchRun(batch, this.runner, {
        onVisit: (visit) => this.count(visit),
        onCommit,
        onReadError: hooks.onReadError,
      })
        .run()
        .catch((error) => {
          this.failure ??= { error };
          this.wake();
        });
    });
    this.backend = {
      store: staging,
      workPrefix: WORK,
      reportPrefix: '',
      archive: new DiskArchive(join(staging.path, 'pages'), {
        announce: (file) => staging.announce([`pages/${file}`]),
        owns: (file) => staging.owns(`pages/${file}`),
      }),
      reportAt: localFolder,
      queue: this.queue,
      ledger: new LoneLedger(staging),
      clock: hooks.clock ?? systemClock,
      tuning: tuningFor(connectionsFor(spec.settings).most),
    };
    this.folders = new MountedFolders(spec);
    this.transport = new FolderTransport(this.folders.hosts, new Network(spec));
    this.runner = new TaskRunner({
      backend: this.backend,
      spec,
      secrets,
      transport: this.transport,
      readBody: this.reader.read,
      renderer: this.browser,
    });
  }

  /** Throws a `StartRefused` if the start URLs allow no audit. */
  async run(): Promise<Report> {
    const { signal } = this.hooks;
    const cancel = (): void => this.halt('cancelled');
    const { clock } = this.backend;
    const timeLeft = endOfTime(this.spec) - clock.now();
    const stopTimer = Number.isFinite(timeLeft) ? clock.setTimer(timeLeft, () => this.halt('max-time')) : null;
    signal?.addEventListener('abort', cancel);
    if (signal?.aborted) cancel();
    let crawl: CrawlState;
    try {
      crawl = await this.crawl();
    } finally {
      stopTimer?.();
      signal?.removeEventListener('abort', cancel);
      await this.endRequests();
      await this.browser.close();
      await this.transport.close();
      // Report needs the memory more, and need not wait for it.
      void this.reader.close();
    }
    this.folders.conclude(crawl);
    const { hideUrl } = this.runner.edge;
    return (await reportRun(this.backend, this.spec, { deadline: Number.POSITIVE_INFINITY, crawl, hideUrl })) as Report;
  }

  /** A stop does not wait for it. */
  private async logIn(): Promise<void> {
    const stopped = new Promise<void>((resolve) => {
      this.wake = resolve;
    });
    const refusal = !this.stop && (await Promise.race([this.runner.logIn(), stopped]));
    if (refusal) throw new LogInRefused(refusal);
  }

  private async crawl(): Promise<CrawlState> {
    await this.logIn();
    const { store } = this.backend;
    // A kill leaves the pieces of the large files that were on their way.
    if (this.spec.settings.archive) await store.remove(await store.list(spoolPrefix(this.backend)));
    // The timer keeps the time limit here, so that workers have saved their results before Plan hears of it.
    const planner = new Planner(this.backend, {
      ...this.spec,
      settings: { ...this.spec.settings, maxTime: undefined },
    });
    Object.assign(this.live, (await planner.load()).progress);
    const onSnapshot = (state: CrawlState): Promise<void> => removeSpentResults(this.backend, state);
    const onProgress = ({ done, queued, dead }: Progress): void => {
      // The crawl has begun again.
      if (done + queued === 0) Object.assign(this.live, { done, dead });
      if (queued >= WORTH_A_THREAD) this.reader.start();
      this.planned = { done, queued, dead };
      this.tell();
    };
    for (let state: PlanState = firstState(this.spec.id); ; ) {
      const woken = new Promise<void>((resolve) => {
        this.wake = resolve;
      });
      if (this.stop) {
        await this.endRequests();
        await requestStop(this.backend, this.stop);
      }
      if (this.failure) throw this.failure.error;
      state = await planRun(planner, state, { deadline: 0, onSnapshot, onProgress });
      if (state.refusal !== undefined) throw new StartRefused(state.refusal);
      if (state.next === 'report') return planner.load();
      if (state.waitSeconds > 0) await woken;
    }
  }

  private halt(reason: StopReason): void {
    this.stop ??= reason;
    this.wake();
  }

  private async endRequests(): Promise<void> {
    this.queue.clear();
    this.runner.end();
    await this.queue.idle();
  }

  private count({ outcome }: Visit): void {
    if (outcome !== 'skipped') this.live.done++;
    if (outcome === 'dead') this.live.dead++;
    this.tell();
  }

  private tell(): void {
    const { live, planned } = this;
    const [done, dead] = [Math.max(live.done, planned.done), Math.max(live.dead, planned.dead)];
    this.hooks.onProgress?.({ done, dead, queued: Math.max(0, planned.done + planned.queued - done) });
  }
}

/**
 * Frees the disk of the results that a snapshot has taken in, which are larger than the pages' WARC. Only a lone
 * process may do so: on AWS a batch can be delivered again, and its parts tell the worker that it is done.
 */
async function removeSpentResults(backend: Backend, { batches, openBatches }: CrawlState): Promise<void> {
  const isSpent = (batch: number): boolean => batch <= batches && !openBatches.has(batch);
  const parts = await backend.store.list(partsPrefix(backend));
  await backend.store.remove(parts.filter((key) => isSpent(batchOfPart(key))));
}

/** No start URL ended `ok`. */
export class StartRefused extends CensusError {}

export class LogInRefused extends StartRefused {}
