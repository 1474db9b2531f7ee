import { availableParallelism } from 'node:os';
import { Semaphore } from '../fetch/semaphore.ts';
import { systemClock } from '../model/clock.ts';
import type { BodyReader } from './body-job.ts';
import { ThreadPool } from './thread-pool.ts';

const MOST_THREADS = Math.max(1, Math.min(3, availableParallelism() - 2));
const HEAP_MEGABYTES = 512;
const SHORTEST_LIMIT_MS = 10_000;

/** How long one document may take to read, in a crawl whose requests may take `timeout` seconds. */
export const readingLimitMs = (timeout: number): number => Math.max(SHORTEST_LIMIT_MS, 4000 * timeout);

/**
 * Reads PDF and office files, each alone on a thread, so that ending the thread of one that hangs or fills its memory
 * costs no other file. The first one starts the threads, and `signal` ends them.
 */
export class DocumentThreads {
  private readonly pool = new ThreadPool({
    maxThreads: MOST_THREADS,
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MEGABYTES },
  });
  /** The wait is here and not in the pool, so that it does not count against the limit. */
  private readonly turns = new Semaphore(MOST_THREADS);

  constructor(
    private readonly limitMs: number,
    private readonly signal: AbortSignal,
  ) {
    signal.addEventListener('abort', () => this.pool.close());
  }

  /** Rejects only when the signal aborts, or no thread can start. */
  readonly read: BodyReader = async (job) => {
    await this.turns.enter();
    const overtime = new AbortController();
    // What is limited is this machine's work, so no other clock will do.
    const stopTimer = systemClock.setTimer(this.limitMs, () => overtime.abort());
    try {
      this.signal.throwIfAborted();
      return await this.pool.readOne(job, overtime.signal);
    } catch (error) {
      this.signal.throwIfAborted();
      if (!overtime.signal.aborted && (error as NodeJS.ErrnoException).code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
      return { visit: { reason: 'document-too-complex' } };
    } finally {
      stopTimer();
      this.turns.leave();
    }
  };
}
