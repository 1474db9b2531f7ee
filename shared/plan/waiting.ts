import { randomUUID } from 'node:crypto';
import { type Batch, deliveriesOf } from '../model/batch.ts';
import type { Backend } from '../model/ports.ts';
import type { CrawlState, OpenBatch } from './crawl-state.ts';
import type { Stepper } from './stepper.ts';
import { TINY_BATCH } from './tiny-batches.ts';

const LONGEST_POLL_SECONDS = 20;
/** An overdue copy can be held up too. The next one goes after this many times `overdueAfterMs`. */
const OVERDUE_AGAIN = 4;

/** What one call of Plan tells the next. An old cursor is safe: it only causes batches to be sent twice. */
export interface PlanCursor {
  /** The id of the last batch that was sent. */
  sent: number;
  /** How many times a batch was sent again, and the last such batch. */
  resent: number;
  lastResent?: number;
  /** What Plan is waiting for, since when, whether it has asked again, and when it last sent an overdue copy. */
  awaited: string;
  since: number;
  hasAskedAgain: boolean;
  overdueAt?: number;
  /** Lanes that were found without a worker: since when, and how many deliveries they had had. */
  idleLanes?: Record<string, { since: number; deliveries: number }>;
}

export const FIRST_CURSOR: PlanCursor = { sent: 0, resent: 0, awaited: '', since: 0, hasAskedAgain: false };

export interface Wait {
  /** For a caller that can't be woken. */
  waitSeconds: number;
  /** Plan has no need to run before a worker has ended this batch, or, if given, `atMostMs` have passed. */
  until?: { batchId: number; atMostMs?: number };
}

/** Sends the awaited batch again if it was handed back, has stalled or is overdue. Says how long to wait for it. */
export async function keepWaiting(
  backend: Backend,
  { state, reader, awaited }: Stepper,
  cursor: PlanCursor,
  messageOf: (batch: OpenBatch, sending: number) => Batch,
): Promise<Wait> {
  if (!awaited) return { waitSeconds: 1 };
  const { resendAfterMs, overdueAfterMs } = backend.tuning;
  const now = backend.clock.now();
  const { parts, handedBack } = reader.of(awaited.id);
  const sendAgain = (overdue?: { parts: number }): Promise<void> => {
    cursor.lastResent = awaited.id;
    return backend.queue.send([{ ...messageOf(awaited, ++cursor.resent), overdue }]);
  };

  const mark = `${awaited.id}-${parts}`;
  if (cursor.awaited !== mark) Object.assign(cursor, { awaited: mark, since: now, hasAskedAgain: false, overdueAt: 0 });
  const idleSince = overdueAfterMs ? await laneIdleSince(backend, awaited.lane, cursor) : null;
  // A batch that was handed back waits at the end of its lane, for as long as those ahead of it take.
  const isLaneAtWork = overdueAfterMs !== undefined && idleSince === null;
  if ((handedBack && !cursor.hasAskedAgain) || (!isLaneAtWork && now - cursor.since >= resendAfterMs)) {
    await sendAgain();
    Object.assign(cursor, { since: now, hasAskedAgain: true });
  }

  let atMostMs: number | undefined;
  if (overdueAfterMs && idleSince !== null) {
    const due = cursor.overdueAt ? cursor.overdueAt + OVERDUE_AGAIN * overdueAfterMs : idleSince + overdueAfterMs;
    if (now >= due) {
      await sendAgain({ parts });
      cursor.overdueAt = now;
    }
    atMostMs = now >= due ? OVERDUE_AGAIN * overdueAfterMs : due - now;
  }

  const batchId = cursor.lastResent === awaited.id ? awaited.id : lastButOne(state, awaited).id;
  const waitSeconds = Math.max(1, Math.min(LONGEST_POLL_SECONDS, Math.round((now - cursor.since) / 4000)));
  return { waitSeconds, until: { batchId, atMostMs } };
}

/** Asks for a lease that has run out already, so a worker that comes just then is not turned away. */
export async function isLaneFree({ ledger }: Backend, lane: string): Promise<boolean> {
  const owner = randomUUID();
  if (!(await ledger.lease(lane, owner, 0))) return false;
  await ledger.release(lane, owner);
  return true;
}

/** Since when the queue has brought this lane no worker. `null` while one holds it. */
async function laneIdleSince(backend: Backend, lane: string, cursor: PlanCursor): Promise<number | null> {
  const { [lane]: known, ...others } = cursor.idleLanes ?? {};
  cursor.idleLanes = others;
  if (!(await isLaneFree(backend, lane))) return null;
  const deliveries = await backend.ledger.count(deliveriesOf(lane), 0);
  const idle = known?.deliveries === deliveries ? known : { since: backend.clock.now(), deliveries };
  cursor.idleLanes[lane] = idle;
  return idle.since;
}

/** When that batch ends, the lane has one left to work on while Plan merges. Plan may have run tiny ones itself. */
function lastButOne({ openBatches }: CrawlState, awaited: OpenBatch): OpenBatch {
  const behind = [...openBatches.values()].filter(
    ({ id, lane, sequence, size }) =>
      id > awaited.id && lane === awaited.lane && sequence === awaited.sequence && size > TINY_BATCH,
  );
  return behind.at(-2) ?? awaited;
}
