import { advice } from './advice.ts';

export const noindexInSitemap = advice({
  id: 'noindex-in-sitemap',
  wording: {
    title: 'Noindex pages in a sitemap',
    lead: 'A sitemap asks search engines to list these, and the pages forbid it. One of the two is a mistake.',
    noun: 'listed noindex page',
  },
  checkVisit: (crawl, number, { page }) =>
    page?.isNoindex && crawl.isInSitemap(number) ? 'A sitemap lists it, but it says noindex.' : null,
});
