import { archivedAddress } from './archived.ts';
import { faultOfUrl, type Rule } from './rule.ts';

export const dead: Rule<never> = {
  id: 'dead',
  severity: 'error',
  wording: {
    title: 'Dead links',
    lead: 'These lead to an error. New ones come first, then those that the most pages link to.',
    noun: 'dead link',
    showsReasons: true,
  },
  checkUrl(crawl, number) {
    if (crawl.outcome(number) !== 'dead') return null;
    const [fix, deadSince] = [crawl.likelyFix(number), crawl.deadSince(number)];
    return { ...faultOfUrl(crawl, number), fix, deadSince, archived: archivedAddress(crawl, number) };
  },
};
