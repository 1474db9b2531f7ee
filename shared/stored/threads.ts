import { availableParallelism } from 'node:os';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import { pMapIterable } from 'p-map';
import type { Tinypool } from 'tinypool';
import { CensusError } from '../model/census-error.ts';
import type { Folder } from '../model/ports.ts';
import { threadFile } from '../worker/thread-pool.ts';

/** Something to do with many of a report's stored files. What it is given and what it gives are plain data. */
export interface Work<Given, Item, Result> {
  /** A thread finds it by this in `cli/report-thread.ts`. */
  name: string;
  bytesOf(item: Item): number;
  start(folder: Folder, given: Given): { run(items: Item[]): Promise<Result[]>; close?(): void };
}

/** A `CensusError` would lose its class on the way from a thread. */
export type ThreadReply<Result> = { results: Result[] } | { refusal: string };

/** In stored bytes and in files. */
const FULL_BATCH = { bytes: 1 << 17, items: 64 };
/** Each takes about 100 MB, and beyond these the caller can't keep up. */
const THREADS = Math.min(4, availableParallelism());
/** A batch's garbage needs no more, and Node.js 24 would allow each thread 192. */
const YOUNG_HEAP_MEGABYTES = 24;
/** Threads must load and warm up, so they are only for work that has taken so long and promises so much more. */
const [TRIAL_MS, WORTH_THREADS_MS] = [500, 1500];

async function* batchesOf<Item>(
  lists: AsyncIterable<Item[]> | Item[][],
  bytesOf: (item: Item) => number,
): AsyncGenerator<Item[]> {
  for await (const list of lists) {
    for (let start = 0, end = 0; start < list.length; start = end) {
      for (let bytes = 0; end < list.length && bytes < FULL_BATCH.bytes && end - start < FULL_BATCH.items; )
        bytes += bytesOf(list[end++] as Item);
      yield list.slice(start, end);
    }
  }
}

/** `null` if they can't start. */
async function startThreads(workerData: { name: string; path: string; given: unknown }): Promise<Tinypool | null> {
  const { Tinypool } = await import('tinypool');
  const pool = new Tinypool({
    filename: threadFile('report-thread.js'),
    execArgv: [],
    workerData,
    minThreads: THREADS,
    maxThreads: THREADS,
    // So that none waits while the caller is busy.
    concurrentTasksPerWorker: 4,
    resourceLimits: { maxYoungGenerationSizeMb: YOUNG_HEAP_MEGABYTES },
  });
  const failed = new Promise<null>((resolve) => pool.on('error', () => resolve(null)));
  const started = await Promise.race([pool.run([]).catch(() => null), failed]);
  if (!started) await pool.destroy().catch(() => {});
  return started ? pool : null;
}

/** Gives the results in the items' order, some at a time. Long work is shared among threads. */
export async function* workOn<Given, Item, Result>(
  folder: Folder,
  work: Work<Given, Item, Result>,
  given: Given,
  items: Item[] | { lists: AsyncIterable<Item[]>; length: number },
): AsyncGenerator<Result[]> {
  const [here, batches] = [
    work.start(folder, given),
    batchesOf('lists' in items ? items.lists : [items], work.bytesOf),
  ];
  let path = THREADS > 1 ? folder.path : undefined;
  let [pool, spent, done] = [null as Tinypool | null, 0, 0];
  try {
    while (!pool) {
      const { value: batch } = await batches.next();
      if (!batch) return;
      const started = performance.now();
      const results = await here.run(batch);
      [spent, done] = [spent + performance.now() - started, done + batch.length];
      yield results;
      await letOthersRun();
      if (path === undefined || spent < TRIAL_MS || (spent * (items.length - done)) / done < WORTH_THREADS_MS) continue;
      [pool, path] = [await startThreads({ name: work.name, path, given }), undefined];
    }
    const run = (batch: Item[]): Promise<ThreadReply<Result>> => (pool as Tinypool).run(batch);
    for await (const reply of pMapIterable(batches, run, { concurrency: 4 * THREADS, backpressure: 8 * THREADS })) {
      if ('refusal' in reply) throw new CensusError(reply.refusal);
      yield reply.results;
    }
  } finally {
    here.close?.();
    await pool?.destroy();
  }
}
