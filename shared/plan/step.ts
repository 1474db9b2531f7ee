import type { ArchiveStep } from '../model/archive.ts';
import type { Entry } from '../model/entry.ts';
import type { StopReason } from '../storage/scratch.ts';

/** One commit of Plan's. The first three fields are enough to repeat it; the entries are what Report reads. */
export interface Step {
  /** How many tasks were merged. */
  merged: number;
  stop: StopReason | null;
  /** The tasks among them that the stop left without a result. */
  abandoned: number[];
  entries: Entry[];
  archive?: ArchiveStep;
}

/** Whether a crawl's steps are worth keeping in memory for Report. A larger one's would only push each other out. */
export const keepsSteps = (urls: { size: number }): boolean => urls.size <= 10_000;
