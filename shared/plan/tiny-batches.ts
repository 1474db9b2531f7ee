import type { OpenBatch } from './crawl-state.ts';
import type { Stepper } from './stepper.ts';

/** Plan fetches a batch of up to this many URLs itself, where it can: a queue would take longer than they do. */
export const TINY_BATCH = 8;
const MOST_A_STEP = 2;

/**
 * The new batches that Plan fetches itself, in order. It takes no lane that a worker is still to come for: that worker
 * would find the lane leased, and its message would stay hidden, with the rest of the lane behind it.
 */
export async function batchesForPlan({ state, reader }: Stepper, fresh: OpenBatch[]): Promise<OpenBatch[]> {
  // A few of the archive's files may take longer than thousands of pages.
  if (state.archive.hasBegun || state.siteTasks.open > TINY_BATCH) return [];
  const open = [...state.openBatches.values()];
  const taken: OpenBatch[] = [];
  for (const batch of fresh.filter(({ lane, size }) => lane.startsWith('site') && size <= TINY_BATCH)) {
    const ahead = open.findLast(({ id, lane }) => id < batch.id && lane === batch.lane);
    const isItsTurn = !ahead || (fresh.includes(ahead) ? taken.includes(ahead) : await reader.hasBegun(ahead.id));
    if (isItsTurn && taken.push(batch) === MOST_A_STEP) break;
  }
  return taken;
}
