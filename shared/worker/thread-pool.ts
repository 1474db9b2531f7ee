import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { ResourceLimits } from 'node:worker_threads';
import type { Options, Tinypool } from 'tinypool';
import type { BodyJob, BodyReading } from './body-job.ts';

type PoolOptions = Pick<Options, 'maxThreads' | 'concurrentTasksPerWorker'> & { resourceLimits?: ResourceLimits };

/** Node.js 24 would allow each thread 192, and one body's garbage needs less. */
const YOUNG_HEAP_MEGABYTES = 48;

/** The command's bundle and the Lambda functions' have it beside them. The sources and the library use the command's. */
export function threadFile(name = 'thread.js'): string {
  const beside = fileURLToPath(new URL(name, import.meta.url));
  if (existsSync(beside)) return beside;
  return join(createRequire(import.meta.url).resolve('sitecensus/package.json'), '../dist/bin', name);
}

/** Threads that read bodies, from the first task on. A thread that dies fails its tasks, and is replaced. */
export class ThreadPool {
  private pool: Promise<Tinypool> | null = null;

  constructor(private readonly options: PoolOptions) {}

  /** The jobs are one task. `signal` ends its thread. */
  async read(jobs: BodyJob[], signal?: AbortSignal): Promise<BodyReading[]> {
    this.pool ??= this.start();
    // A body may share its buffer, and is still needed here, so a copy is handed over.
    const copies = jobs.map((job) => ({ ...job, body: new Uint8Array(job.body) }));
    return (await this.pool).run(copies, { transferList: copies.map(({ body }) => body.buffer), signal });
  }

  async readOne(job: BodyJob, signal?: AbortSignal): Promise<BodyReading> {
    return (await this.read([job], signal))[0] as BodyReading;
  }

  /** Fails the tasks that are left. */
  async close(): Promise<void> {
    const { pool } = this;
    this.pool = null;
    await pool?.then((started) => started.destroy()).catch(() => {});
  }

  private async start(): Promise<Tinypool> {
    const { Tinypool } = await import('tinypool');
    const sizes = { minThreads: 1, maxThreads: 1, idleTimeout: 60_000 };
    const resourceLimits = { maxYoungGenerationSizeMb: YOUNG_HEAP_MEGABYTES, ...this.options.resourceLimits };
    const pool = new Tinypool({ filename: threadFile(), execArgv: [], ...sizes, ...this.options, resourceLimits });
    // A thread failed without a task, as one does that can't start. Tasks would wait for it for ever.
    return pool.on('error', () => this.close());
  }
}
