import { faultOfUrl, type Rule } from './rule.ts';

export const fragment: Rule<'brokenFragments'> = {
  id: 'fragment',
  severity: 'warning',
  count: { key: 'brokenFragments', of: 'urls', description: 'Distinct pairs of URL and fragment.' },
  wording: {
    title: 'Broken fragments',
    lead: 'The page opens, but has no place by the name after the #, so readers land at its top.',
    noun: 'broken fragment',
  },
  whyOff: (settings) => (settings.fragments === false ? 'Fragments were not checked.' : null),
  checkLinks: {
    to: (crawl, target) => crawl.lacksAnchors(target) && crawl.outcome(target) !== 'dead',
    check(crawl, target, name) {
      const missing = crawl.missingAnchor(target, name);
      if (!missing) return null;
      const url = `${crawl.url(target)}#${missing.name}`;
      return { ...faultOfUrl(crawl, target), url, reason: 'missing-fragment', fix: missing.fix };
    },
  },
};
