import type { Rule } from './rule.ts';

export const malformed: Rule<'malformed'> = {
  id: 'malformed',
  severity: 'warning',
  count: { key: 'malformed', of: 'places', description: 'Links that are not valid URLs.' },
  wording: {
    title: 'Malformed links',
    lead: 'These are not valid URLs, so a browser cannot follow them.',
    noun: 'malformed link',
  },
  checkDocument: ({ links }) =>
    links
      .filter((link) => link.malformed)
      .map(({ url, line, text }) => ({ url, line, text, status: null, reason: 'malformed-url', fix: null })),
};
