import { advice } from './advice.ts';

const SLOW_MS = 2000;

export const slowPage = advice({
  id: 'slow-page',
  wording: {
    title: 'Slow pages',
    lead: `Their HTML alone took ${SLOW_MS / 1000} seconds or more to arrive. Many visitors do not wait that long.`,
    noun: 'slow page',
  },
  checkVisit: (_crawl, _number, { page, milliseconds = 0 }) =>
    page && milliseconds >= SLOW_MS ? `It took ${(milliseconds / 1000).toFixed(1)} s to arrive.` : null,
});
