import { randomUUID } from 'node:crypto';
import type { Transport } from '../fetch/exchange.ts';
import { Network } from '../fetch/network.ts';
import { type Batch, type BatchEnd, deliveriesOf } from '../model/batch.ts';
import type { Backend } from '../model/ports.ts';
import type { Secrets } from '../settings/settings.ts';
import type { CrawlSpec } from '../settings/spec.ts';
import { endOfTime, partKey, stopReason } from '../storage/scratch.ts';
import { type BatchHooks, BatchRun } from './batch-run.ts';
import { exchangeHostNews } from './host-board.ts';
import { keptReplies } from './kept-replies.ts';
import { LostCommit } from './part-writer.ts';
import { TaskRunner, type TaskRunnerOptions } from './task-runner.ts';

/** Time to commit after the deadline. */
const LEASE_MARGIN_MS = 15_000;
/** How often a worker looks for a stop, and for other workers' news. */
const POLL_MS = 2000;
/** After this many workers died on a batch, it is run one URL at a time. */
const CRASHES_A_BATCH = 2;
/**
 * A spare worker stays with a batch for this long, and until it has finished a URL. Then the next crawl has its turn.
 * It ends well within Plan's wait of a minute: a hand-back that met Plan between two waits would wake nothing.
 */
const TURN_MS = 45_000;

interface LeaseOptions extends Pick<BatchHooks, 'onReadError'>, Pick<TaskRunnerOptions, 'vault' | 'renderer'> {
  /** In epoch milliseconds. */
  deadline: number;
  /** By default the network. */
  transport?: Transport;
}

/** Runs a batch where other workers may hold the same batch, or the same host. */
export async function runLeasedBatch(
  batch: Batch,
  backend: Backend,
  spec: CrawlSpec,
  secrets: Secrets,
  options: LeaseOptions,
): Promise<BatchEnd> {
  const { overdue } = batch;
  if (overdue && (await backend.store.read(partKey(backend, batch.id, overdue.parts)))) return 'lane-busy';
  // Counted even if the lane is busy: Plan then stops sending overdue copies, and the lane goes back to its queue.
  if (!overdue) await backend.ledger.count(deliveriesOf(batch.lane), 1);
  const owner = randomUUID();
  if (!(await backend.ledger.lease(batch.lane, owner, options.deadline + LEASE_MARGIN_MS))) return 'lane-busy';
  try {
    // Read after the lease is taken: Plan winds a stopped crawl up once it finds every lane free.
    if (await stopReason(backend, spec)) return 'stopped';
    return await runUntil(options, batch, { backend, spec, secrets });
  } catch (error) {
    if (error instanceof LostCommit) return 'lane-busy';
    throw error;
  } finally {
    await backend.ledger.release(batch.lane, owner);
  }
}

async function runUntil(
  { deadline, onReadError, vault, renderer, transport: given }: LeaseOptions,
  batch: Batch,
  crawl: { backend: Backend; spec: CrawlSpec; secrets: Secrets },
): Promise<BatchEnd> {
  const { backend, spec } = crawl;
  const { clock } = backend;
  const counter = `crashes-${batch.id}`;
  const crashes = (await backend.ledger.count(counter, 1)) - 1;
  const transport = given ?? new Network(spec);
  const kept = vault && keptReplies(vault, batch.id);
  const runner = new TaskRunner({ ...crawl, transport, vault, renderer, share: batch.share, keptReplies: kept });
  const exchangeNews = (): Promise<void> => exchangeHostNews(backend, batch.lane, runner.fetcher.hosts);
  const run = new BatchRun(batch, runner, { onReadError });
  const turnEnds = batch.overdue ? clock.now() + TURN_MS : Number.POSITIVE_INFINITY;
  const poll = async (): Promise<void> => {
    for (;;) {
      await clock.sleep(POLL_MS, runner.signal);
      // A poll that fails is made up for by the next.
      const [stop] = await Promise.all([stopReason(backend, spec), exchangeNews()]).catch(() => []);
      if (stop || (clock.now() >= turnEnds && run.finished > 0)) runner.end();
    }
  };
  poll().catch(() => {});
  const stopTimer = clock.setTimer(Math.min(deadline, endOfTime(spec)) - clock.now(), () => runner.end());
  try {
    runner.known.learn(batch.site);
    await exchangeNews();
    const isDone = await run.run(crashes >= CRASHES_A_BATCH);
    if (runner.fetcher.hosts.news().length > 0) await exchangeNews();
    if (isDone) return 'done';
    if (await stopReason(backend, spec)) return 'stopped';
    // Running out of time is no crash, unless its requests got it nowhere.
    if (run.finished > 0 || runner.fetcher.sender.spent === 0) await backend.ledger.count(counter, -1);
    await run.writer.handBack();
    return 'handed-back';
  } finally {
    stopTimer();
    runner.end();
    await transport.close();
  }
}
