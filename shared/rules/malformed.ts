import type { Rule } from './rule.ts';

export const malformed: Rule<'malformed'> = {
  id: 'malformed',
  severity: 'warning',
  count: { key: 'malformed', of: 'places', description: 'Links that no visitor can follow as written.' },
  wording: {
    title: 'Malformed links',
    lead: "No visitor can follow these: they are invalid or mistyped, or name a file on the author's computer, as a relative link in an office file does.",
    noun: 'malformed link',
  },
  checkDocument: ({ links }) =>
    links
      .filter((link) => link.malformed)
      .map(({ url, line, text }) => ({ url, line, text, status: null, reason: 'malformed-url', fix: null })),
};
