import { rm } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';
import { keptBaseline } from '../../format/kept-baseline.ts';
import { CensusError } from '../../model/census-error.ts';
import { closeCrawl } from '../../service/close-crawl.ts';
import type { CrawlRecord } from '../../service/crawl-record.ts';
import type { Cloud } from '../../service/ports.ts';
import { secretsOf } from '../../service/sealed-secrets.ts';
import type { ExecutionState, ExecutionStatus } from '../../service/steps/execution-state.ts';
import { workPrefix } from '../../service/store-layout.ts';
import { reportOf } from '../../service/stored-report.ts';
import { loadSpec } from '../../storage/scratch.ts';
import type { OrderedRun } from '../crawl-locally.ts';
import type { AttendedHooks } from '../local-run.ts';
import { CONSOLE_FOLDER } from '../report-places.ts';
import type { FolderRegistry } from './folder-registry.ts';

/** Carries out a run, somewhere that leaves this process free. */
export type Execute = (run: OrderedRun, hooks: AttendedHooks) => Promise<unknown>;

/** After a night without power, every schedule is due at once. */
const AT_ONCE = Math.max(2, Math.min(8, availableParallelism()));

/** What the state machine is to a stack: it takes each started crawl to its end. */
export class LocalExecutions {
  private readonly open = new Map<string, { cancelling: AbortController; begin?: () => void; ended: Promise<void> }>();
  private busy = 0;

  constructor(
    private readonly cloud: () => Cloud,
    private readonly registry: FolderRegistry,
    private readonly execute: Execute,
  ) {
    registry.on('cancel', (id) => this.cancel(id));
  }

  async start({ crawlId }: Pick<ExecutionState, 'crawlId'>): Promise<void> {
    if (this.open.has(crawlId)) return;
    const cancelling = new AbortController();
    let begin = (): void => {};
    const ended = new Promise<void>((resolve) => {
      begin = resolve;
    })
      .then(() => this.run(crawlId, cancelling.signal))
      .catch((error) => this.cloud().log.error('crawl could not be closed', { crawlId, error }))
      .finally(() => {
        this.open.delete(crawlId);
        this.busy--;
        this.beginNext();
      });
    this.open.set(crawlId, { cancelling, begin, ended });
    this.beginNext();
  }

  async statusOf(crawlId: string): Promise<ExecutionStatus> {
    return this.open.has(crawlId) ? 'running' : 'missing';
  }

  /** Closes the crawls that an earlier console left open. */
  async closeOrphans(): Promise<void> {
    for await (const record of this.registry.running())
      await this.close(record, 'The console was stopped before this run had ended.');
  }

  /** Each leaves a partial report. */
  async cancelAll(): Promise<void> {
    const ending = [...this.open.values()].map(({ ended }) => ended);
    for (const id of this.open.keys()) this.cancel(id);
    await Promise.all(ending);
  }

  /** One that still waits ends at once, so it need not wait its turn. */
  private cancel(id: string): void {
    this.open.get(id)?.cancelling.abort();
    this.beginNext();
  }

  private beginNext(): void {
    for (const crawl of this.open.values()) {
      if (!crawl.begin || (this.busy >= AT_ONCE && !crawl.cancelling.signal.aborted)) continue;
      crawl.begin();
      crawl.begin = undefined;
      this.busy++;
    }
  }

  private async run(id: string, signal: AbortSignal): Promise<void> {
    const onProgress: AttendedHooks['onProgress'] = (progress) => void this.registry.note(id, { progress });
    let cause = 'It ended without a report.';
    try {
      await this.execute(await this.orderOf(id), { signal, onProgress });
    } catch (error) {
      if (!(error instanceof CensusError)) this.cloud().log.error('crawl failed', { crawlId: id, error });
      cause = error instanceof CensusError ? error.message : "It met an unexpected error. The console's output has it.";
    }
    await this.close((await this.registry.find(id)) as CrawlRecord, cause);
  }

  private async orderOf(id: string): Promise<OrderedRun> {
    const cloud = this.cloud();
    const backend = cloud.backendOf(id);
    const spec = await loadSpec(backend);
    const secrets = spec && (await secretsOf(cloud, spec));
    if (!spec || !secrets) throw new CensusError('Its files were removed before it began.');
    const kept = await keptBaseline(backend);
    const earlier = spec.earlierPages && (await this.registry.pathOf(spec.earlierPages));
    return {
      path: (await this.registry.pathOf(id)) as string,
      spec: { ...spec, pagesFrom: earlier && resolve(earlier) },
      secrets,
      baselinePath: kept ? join(CONSOLE_FOLDER, kept.prefix) : undefined,
    };
  }

  /** `cause` is told only if there is no report. */
  private async close(record: CrawlRecord, cause: string): Promise<void> {
    const report = await reportOf(this.cloud().store, record.id).catch(() => null);
    await closeCrawl(this.cloud(), record, report ?? { error: cause });
    await rm(join(CONSOLE_FOLDER, workPrefix(record.id)), { recursive: true, force: true });
  }
}
