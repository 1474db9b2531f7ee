import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Options, Tinypool } from 'tinypool';
import { type BodyJob, type BodyReader, type BodyReading, readBody } from './read-body.ts';

export const MOST_THREADS = Math.max(1, Math.min(3, availableParallelism() - 2));
/** Each thread has to warm up anew, so another starts only when this many pages wait. */
const JOBS_A_THREAD = 48;
/** A site smaller than this is read before a thread would have started. */
const BYTES_BEFORE_THREADS = 300_000;

/** The command's bundle and the Lambda functions' have it beside them. The sources and the library use the command's. */
function threadFile(): string {
  const beside = fileURLToPath(new URL('thread.js', import.meta.url));
  if (existsSync(beside)) return beside;
  return join(createRequire(import.meta.url).resolve('sitecensus/package.json'), '../dist/bin/thread.js');
}

export async function startPool(options: Options): Promise<Tinypool> {
  const { Tinypool } = await import('tinypool');
  const sizes = { minThreads: 1, maxThreads: MOST_THREADS, idleTimeout: 60_000 };
  return new Tinypool({ filename: threadFile(), name: 'readBody', execArgv: [], ...sizes, ...options });
}

/** `signal` ends the thread. */
export function runOn(pool: Tinypool, job: BodyJob, signal?: AbortSignal): Promise<BodyReading> {
  const body = new Uint8Array(job.body);
  return pool.run({ ...job, body }, { transferList: [body.buffer], signal });
}

/** Reads bodies off the main thread, which stays free to send the next request and to keep time. */
export class ThreadPool {
  private pool: Promise<Tinypool> | null = null;
  private bytes = 0;

  readonly read: BodyReader = async (job) => {
    this.bytes += job.body.length;
    if (this.bytes < BYTES_BEFORE_THREADS) return readBody(job);
    this.pool ??= startPool({ concurrentTasksPerWorker: JOBS_A_THREAD });
    return runOn(await this.pool, job);
  };

  async close(): Promise<void> {
    await (await this.pool)?.destroy();
  }
}
