import { advice, remark } from './advice.ts';
import { isPermanent, workingRedirects } from './moved-link.ts';

export const redirectChain = advice({
  id: 'redirect-chain',
  wording: {
    title: 'Redirect chains',
    lead: 'These take two redirects or more. Each costs a round trip, and is one more thing that can break.',
    noun: 'redirect chain',
  },
  checkUrl(crawl, number) {
    const hops = workingRedirects(crawl, number);
    // Another site's temporary redirect, as from a DOI, starts at the very address to link to.
    if (hops.length < 3 || !(crawl.isSite(number) || isPermanent(crawl.status(number)))) return null;
    const [url = '', ...rest] = hops.map(crawl.url);
    return remark(url, `It takes ${rest.length} redirects: ${rest.join(' → ')}`);
  },
});
