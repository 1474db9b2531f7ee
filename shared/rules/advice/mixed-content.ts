import { advice, remark } from './advice.ts';

export const mixedContent = advice({
  id: 'mixed-content',
  wording: {
    title: 'Mixed content',
    lead: 'Pages on https load these over http. Browsers block them, or ask for them over https instead.',
    noun: 'insecure resource',
  },
  checkDocument: ({ links }, page) =>
    (page.startsWith('https:') ? links : [])
      .filter(({ url, malformed, isLoaded }) => isLoaded && !malformed && url.startsWith('http:'))
      .map(({ url, line, text }) => ({
        ...remark(url, `It is loaded over http by ${page.slice(0, 300)}`),
        line,
        text,
      })),
});
