import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import type { Head } from '../shared/model/answer.ts';
import type { Settings } from '../shared/settings/settings.ts';
import type { Examined, Examiner } from '../shared/worker/page-examiner.ts';

const MOST_THREADS = Math.max(1, Math.min(3, availableParallelism() - 2));
/** Each thread has to warm up anew, so another starts only when this many pages wait. */
const BUSY = 48;

export interface PageJob {
  url: string;
  headers: Head['headers'];
  bytes: Uint8Array;
}

interface Thread {
  worker: Worker;
  jobs: { resolve: (page: Examined) => void; reject: (error: unknown) => void }[];
}

let firstWorker: Worker | null = null;

function newWorker(): Worker {
  const worker = new Worker(new URL('page-thread.js', import.meta.url));
  worker.unref();
  return worker;
}

export function startFirstThread(): void {
  firstWorker = newWorker();
}

/** Reads pages off the main thread, which stays free to send the next request and to keep time. */
export class PageThreads implements Examiner {
  private readonly settings: Settings;
  private threads: Thread[] = [];

  constructor(settings: Settings) {
    this.settings = settings;
    this.start();
  }

  examine(url: string, head: Pick<Head, 'headers'>, body: Buffer): Promise<Examined> {
    let [thread] = this.threads.sort((a, b) => a.jobs.length - b.jobs.length);
    if (!thread || (thread.jobs.length >= BUSY && this.threads.length < MOST_THREADS)) thread = this.start();
    const { worker, jobs } = thread;
    const bytes = new Uint8Array(body);
    const headers = { 'content-type': head.headers['content-type'], refresh: head.headers.refresh };
    if (jobs.length === 0) worker.ref();
    worker.postMessage({ url, headers, bytes } satisfies PageJob, [bytes.buffer]);
    return new Promise((resolve, reject) => jobs.push({ resolve, reject }));
  }

  close(): void {
    for (const { worker } of this.threads.splice(0)) void worker.terminate();
  }

  private start(): Thread {
    const worker = firstWorker ?? newWorker();
    firstWorker = null;
    worker.postMessage(this.settings);
    const thread: Thread = { worker, jobs: [] };
    worker.on('message', (page: Examined | null) => {
      const job = thread.jobs.shift();
      if (page) job?.resolve(page);
      else job?.reject(new Error('the page could not be read'));
      if (thread.jobs.length === 0) worker.unref();
    });
    worker.on('error', (error) => {
      this.threads = this.threads.filter((other) => other !== thread);
      for (const job of thread.jobs.splice(0)) job.reject(error);
    });
    worker.unref();
    this.threads.push(thread);
    return thread;
  }
}
