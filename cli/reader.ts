import { ReadingThread } from '../shared/worker/reading-thread.ts';

/** The thread of the command's one crawl. */
export const reader = new ReadingThread();

// The first page would wait for it, so it starts on another core while the rest of the command is loaded.
const [command = '', ...flags] = process.argv.slice(2);
if (/^(crawl|check|resume)$/.test(command) && !flags.some((flag) => /^(--remote|--help|-h)\b/.test(flag)))
  reader.start();
