import type { Entry } from '../model/entry.ts';
import type { Pass, ReportJob } from './report-job.ts';

const NUMBERS_AT_ONCE = 2000;

type Task<Item> = (job: ReportJob, items: Item[]) => void | Promise<void>;

/** A pass over the numbers below `size`. Its tasks take turns, so none may need what another finds. */
export function overNumbers(size: (job: ReportJob) => number, ...tasks: Task<number>[]): Pass {
  return async (job) => {
    const { state } = job;
    const numbers = Array.from({ length: Math.min(NUMBERS_AT_ONCE, size(job) - state.cursor) }, () => state.cursor++);
    for (const task of tasks) await task(job, numbers);
    await state.outputs.spill(job.backend);
    return state.cursor >= size(job);
  };
}

export const overUrls = (...tasks: Task<number>[]): Pass => overNumbers(({ urls }) => urls.size, ...tasks);

/** A pass over the visits, a step at a time. */
export function overEntries(...tasks: Task<Entry>[]): Pass {
  return async (job) => {
    const entries = await job.crawl.entries(job.state.cursor, true);
    for (const task of tasks) await task(job, entries);
    return ++job.state.cursor >= job.crawl.steps;
  };
}

export function only(isNeeded: (job: ReportJob) => boolean, pass: Pass): Pass {
  return async (job) => !isNeeded(job) || pass(job);
}

/** Nothing may still be writing when a failure is reported. */
export async function allEnded(writes: Promise<void>[]): Promise<void> {
  await Promise.allSettled(writes);
  await Promise.all(writes);
}
