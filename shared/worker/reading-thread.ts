import type { BodyJob, BodyReader, BodyReading } from './body-job.ts';
import { ThreadPool } from './thread-pool.ts';

/** On the main thread a larger page would make the replies beside it seem slow, and might take all its memory. */
const LARGE_BYTES = 4_000_000;
/** How far a long table may shrink. */
const PACKING = 20;
/** A task costs more than a small page does. It leaves at the end of the event loop's turn, or sooner at this size. */
const FULL_TASK = { pages: 16, bytes: 250_000 };

interface Page {
  job: BodyJob;
  resolve(reading: BodyReading | Promise<BodyReading>): void;
}

/** Loads the readers only when they are needed: where a thread reads, the crawl starts without them. */
export const readHere: BodyReader = async (job) => (await import('./read-body.ts')).readBody(job);

function isLarge({ body, head, format }: BodyJob): boolean {
  const mayBePacked = head.headers['content-encoding'] !== undefined || format === 'sitemap';
  return body.length * (mayBePacked ? PACKING : 1) > LARGE_BYTES;
}

/** Reads and compresses pages on another core, so that the main thread is free for requests, Plan and the disk. */
export class ReadingThread {
  private readonly pool = new ThreadPool({ concurrentTasksPerWorker: Number.MAX_SAFE_INTEGER });
  /** Any of a dead thread's pages may have killed it, so here each is read again with no other beside it. */
  private readonly secondTries = new ThreadPool({ concurrentTasksPerWorker: 1 });
  private starting: Promise<void> | null = null;
  private isReady = false;
  private unsent: Page[] = [];

  /** Small pages are read here until the thread is started. Rejects if the page kills a thread by itself. */
  readonly read: BodyReader = async (job) => {
    if (!this.isReady && (this.starting || isLarge(job))) await this.started();
    if (this.isReady) return new Promise((resolve) => this.add({ job, resolve }));
    return readHere(job);
  };

  start(): void {
    void this.started();
  }

  /** Call when no reading is awaited any more. */
  async close(): Promise<void> {
    await Promise.all([this.pool.close(), this.secondTries.close()]);
  }

  /** A thread that can't start is not tried again. */
  private started(): Promise<void> {
    this.starting ??= this.pool.read([]).then(
      () => {
        this.isReady = true;
      },
      () => {},
    );
    return this.starting;
  }

  private add(page: Page): void {
    if (this.unsent.push(page) === 1) setImmediate(() => this.send());
    const bytes = this.unsent.reduce((sum, { job }) => sum + job.body.length, 0);
    if (this.unsent.length >= FULL_TASK.pages || bytes >= FULL_TASK.bytes) void this.send();
  }

  private async send(): Promise<void> {
    const pages = this.unsent.splice(0);
    if (pages.length === 0) return;
    const readings = await this.pool.read(pages.map(({ job }) => job)).catch(() => []);
    for (const [index, { job, resolve }] of pages.entries()) resolve(readings[index] ?? this.secondTries.readOne(job));
  }
}
