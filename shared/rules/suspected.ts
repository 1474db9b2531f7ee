import { archivedAddress } from './archived.ts';
import { faultOfUrl, type Rule } from './rule.ts';

export const suspected: Rule<'suspected'> = {
  id: 'suspected',
  severity: 'advice',
  count: { key: 'suspected', of: 'urls', description: 'URLs that answer like one that does not exist, or are parked.' },
  wording: {
    title: 'Suspected missing',
    lead: 'These report success, but end on a page for missing URLs, on a parked domain, or where every other address of that site ends. They are not counted as dead.',
    noun: 'suspected missing page',
    phrases: ['page that seems to be missing', 'pages that seem to be missing'],
    file: 'suspected.jsonl',
  },
  checkRow: (row) => row.suspected === true,
  checkUrl: (crawl, number) =>
    crawl.isSoft404(number)
      ? { ...faultOfUrl(crawl, number), reason: 'soft-404', archived: archivedAddress(crawl, number) }
      : null,
};
