import type { Kind } from '../../model/kind.ts';
import { advice } from './advice.ts';

/** In megabytes: little for what comes with a page, more for what is opened, most for what is downloaded or played. */
const LIMITS: [number, Kind[]][] = [
  [2, ['html', 'css', 'script', 'image', 'font']],
  [10, ['pdf', 'doc', 'sheet', 'slides', 'document']],
];
const OTHER_LIMIT = 50;

export const largeFile = advice({
  id: 'large-file',
  wording: {
    title: 'Large files',
    lead: 'These are large for their kind, and so slow and costly on a phone.',
    noun: 'large file',
  },
  checkVisit(crawl, number, { bytes }) {
    const [kind, megabytes] = [crawl.kind(number) ?? 'other', (bytes ?? 0) / 1e6];
    const limit = LIMITS.find(([, kinds]) => kinds.includes(kind))?.[0] ?? OTHER_LIMIT;
    return megabytes > limit ? `It has ${megabytes.toFixed(1)} MB; over ${limit} MB is large for its kind.` : null;
  },
});
