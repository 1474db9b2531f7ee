import { advice } from './advice.ts';

export const duplicateTitle = advice({
  id: 'duplicate-title',
  wording: {
    title: 'Duplicate titles',
    lead: 'These pages differ, but look the same in search results, tabs and bookmarks.',
    noun: 'duplicate title',
  },
  likeness: ({ page }) => (page && !page.refresh && !page.isNoindex && page.title) || null,
  checkVisit(crawl, number, { page }) {
    const twins = page && crawl.twins(number);
    if (!twins || crawl.isMarkdown(number)) return null;
    return `${twins.count} pages have the title "${page.title}". Another is ${crawl.url(twins.other)}`;
  },
});
