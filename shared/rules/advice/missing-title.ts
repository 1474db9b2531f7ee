import { advice } from './advice.ts';

export const missingTitle = advice({
  id: 'missing-title',
  wording: {
    title: 'Missing titles',
    lead: 'Tabs, bookmarks, search results and screen readers have no name for these pages.',
    noun: 'missing title',
  },
  checkVisit: (crawl, number, { page }) =>
    page?.title === '' && !page.refresh && !crawl.isMarkdown(number) ? 'It has no <title>, or an empty one.' : null,
});
