import { advice } from './advice.ts';

export const duplicateFile = advice({
  id: 'duplicate-file',
  wording: {
    title: 'Duplicate files',
    lead: 'These documents are published more than once, so a correction to one leaves the others out of date.',
    noun: 'duplicate file',
  },
  likeness: ({ fileDigest }) => fileDigest ?? null,
  checkVisit(crawl, number, { fileDigest }) {
    const twins = fileDigest && crawl.twins(number);
    return twins ? `${twins.count} URLs have these same bytes. Another is ${crawl.url(twins.other)}` : null;
  },
});
