import { faultOfUrl, type Rule } from './rule.ts';

export const unsure: Rule<never> = {
  id: 'unsure',
  severity: 'unknown',
  wording: {
    title: 'Unsure',
    lead: 'These gave no clear answer, so they count as neither dead nor working. Try them in a browser.',
    noun: 'unsure link',
    phrases: ['link without a clear answer', 'links without a clear answer'],
    showsReasons: true,
    file: 'urls.csv',
  },
  checkRow: ({ outcome }) => outcome === 'unsure',
  checkUrl: (crawl, number) => (crawl.outcome(number) === 'unsure' ? faultOfUrl(crawl, number) : null),
};
