import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import type { Tinypool } from 'tinypool';
import { type BodyReader, readBody } from './read-body.ts';

const MOST_THREADS = Math.max(1, Math.min(3, availableParallelism() - 2));
/** Each thread has to warm up anew, so another starts only when this many pages wait. */
const JOBS_A_THREAD = 48;
/** A site smaller than this is read before a thread would have started. */
const BYTES_BEFORE_THREADS = 300_000;

async function startPool(): Promise<Tinypool> {
  const { Tinypool } = await import('tinypool');
  // Found through the package's own name, so it is the same from the sources, the bundle and the library.
  const filename = join(createRequire(import.meta.url).resolve('sitecensus/package.json'), '../dist/bin/thread.js');
  const sizes = { minThreads: 1, maxThreads: MOST_THREADS, concurrentTasksPerWorker: JOBS_A_THREAD };
  return new Tinypool({ filename, name: 'readBody', execArgv: [], idleTimeout: 60_000, ...sizes });
}

/** Reads bodies off the main thread, which stays free to send the next request and to keep time. */
export class ThreadPool {
  private pool: Promise<Tinypool> | null = null;
  private bytes = 0;

  readonly read: BodyReader = async (job) => {
    this.bytes += job.body.length;
    if (this.bytes < BYTES_BEFORE_THREADS) return readBody(job);
    this.pool ??= startPool();
    const body = new Uint8Array(job.body);
    return (await this.pool).run({ ...job, body }, { transferList: [body.buffer] });
  };

  async close(): Promise<void> {
    await (await this.pool)?.destroy();
  }
}
