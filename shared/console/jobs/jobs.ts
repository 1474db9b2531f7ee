import type { Recheck, RecheckOptions } from '../../fixing/recheck.ts';
import type { OrderedRun } from '../../local/crawl-locally.ts';
import { limitHeapOfCrawl } from '../../tables/small-heap.ts';
import { documents, exported, files, links, prepare, search } from './content.ts';
import { places, problems } from './problem-list.ts';
import { changes } from './run-changes.ts';
import { overview } from './run-overview.ts';

export interface JobHooks {
  signal: AbortSignal;
  onProgress(progress: object): void;
}

async function crawl(run: OrderedRun, hooks: JobHooks): Promise<void> {
  limitHeapOfCrawl();
  await (await import('../../local/crawl-locally.ts')).runOrdered(run, hooks);
}

async function recheck(
  { path, ...options }: RecheckOptions & { path: string },
  { signal }: JobHooks,
): Promise<Recheck> {
  return (await import('../../fixing/recheck.ts')).recheck(path, { ...options, signal });
}

const edits: typeof import('./edits.ts').edits = async (asked) => (await import('./edits.ts')).edits(asked);

/** All that takes the processor for long. The console has other processes do it, and passes input and answer as JSON. */
export const JOBS = {
  crawl,
  recheck,
  overview,
  problems,
  places,
  changes,
  documents,
  search,
  links,
  edits,
  files,
  exported,
  prepare,
};

export type Jobs = typeof JOBS;
