import { randomUUID } from 'node:crypto';
import { Network } from '../fetch/network.ts';
import type { Batch } from '../model/batch.ts';
import type { Home } from '../model/ports.ts';
import type { Secrets } from '../settings/settings.ts';
import type { CrawlSpec } from '../settings/spec.ts';
import { endOfTime, stopReason } from '../storage/scratch.ts';
import { BatchRun } from './batch-run.ts';
import { LostCommit } from './part-writer.ts';
import { Session } from './task-runner.ts';

/** After `lane-busy` the message must come again; after the others it is spent. */
export type BatchEnd = 'done' | 'stopped' | 'handed-back' | 'lane-busy';

/** Time to commit after the deadline. */
const LEASE_MARGIN_MS = 15_000;
const STOP_POLL_MS = 2000;
/** After this many workers died on a batch, it is run one URL at a time. */
const CRASHES_A_BATCH = 2;

/** Runs a batch where other workers may hold the same batch, or the same host. */
export async function runLeasedBatch(
  batch: Batch,
  home: Home,
  spec: CrawlSpec,
  secrets: Secrets,
  options: { deadline: number },
): Promise<BatchEnd> {
  const owner = randomUUID();
  if (!(await home.ledger.lease(batch.lane, owner, options.deadline + LEASE_MARGIN_MS))) return 'lane-busy';
  try {
    // Read after the lease is taken: Plan winds a stopped crawl up once it finds every lane free.
    if (await stopReason(home, spec)) return 'stopped';
    return await runUntil(options.deadline, batch, { home, spec, secrets });
  } catch (error) {
    if (error instanceof LostCommit) return 'lane-busy';
    throw error;
  } finally {
    await home.ledger.release(batch.lane, owner);
  }
}

async function runUntil(
  deadline: number,
  batch: Batch,
  crawl: { home: Home; spec: CrawlSpec; secrets: Secrets },
): Promise<BatchEnd> {
  const { home, spec } = crawl;
  const counter = `crashes-${batch.id}`;
  const crashes = (await home.ledger.count(counter, 1)) - 1;
  const transport = new Network(spec);
  const session = new Session({ ...crawl, transport, share: batch.share });
  const endIfStopped = async (): Promise<void> => {
    if (await stopReason(home, spec).catch(() => null)) session.end();
  };
  const polling = setInterval(endIfStopped, STOP_POLL_MS);
  const timer = setTimeout(() => session.end(), Math.min(deadline, endOfTime(spec)) - Date.now());
  try {
    const run = new BatchRun(batch, home, session);
    if (await run.run(crashes >= CRASHES_A_BATCH)) return 'done';
    if (await stopReason(home, spec)) return 'stopped';
    // Running out of time is no crash, unless it gets nowhere.
    if (run.finished > 0) await home.ledger.count(counter, -1);
    await run.handBack();
    return 'handed-back';
  } finally {
    clearInterval(polling);
    clearTimeout(timer);
    session.end();
    await transport.close();
  }
}
