import { advice, remark } from './advice.ts';

export const mixedContent = advice({
  id: 'mixed-content',
  wording: {
    title: 'Mixed content',
    lead: 'Pages on https load these over http. Browsers block them, or ask for them over https instead.',
    noun: 'insecure resource',
  },
  checkDocument: ({ links, loadsByProxy }, page) =>
    (page.startsWith('https:') && !loadsByProxy ? links : [])
      .filter(({ url, malformed, isLoaded }) => isLoaded && !malformed && url.startsWith('http:'))
      .map(({ url, line, text }) => ({
        ...remark(url, `It is loaded over http by ${page.slice(0, 300)}`),
        line,
        text,
      })),
});
