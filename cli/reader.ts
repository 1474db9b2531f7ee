import { ReadingThread } from '../shared/worker/reading-thread.ts';

/** The thread of the command's one crawl. */
export const reader = new ReadingThread();
