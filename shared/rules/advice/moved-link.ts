import type { JoinedCrawl } from '../rule.ts';
import { advice, remark } from './advice.ts';

export const isPermanent = (status: number | null): boolean => status === 301 || status === 308;

/** A linked URL and each that it redirects to. None if the way ends badly, which other rules tell. */
export function workingRedirects(crawl: JoinedCrawl, number: number): number[] {
  if (crawl.outcome(number) !== 'redirect' || !crawl.isLinked(number) || crawl.isSoft404(number)) return [];
  const hops = crawl.hops(number);
  return crawl.outcome(hops.at(-1) ?? number) === 'unsure' ? [] : hops;
}

/** What to link to in the place of `from`, if it is worth a change. `fragments` are those that its redirects name. */
export function addressAfterMove(from: string, to: string, fragments: (string | undefined)[]): string | undefined {
  // Servers add and drop a closing slash by themselves, and will go on doing so.
  const withoutSlash = (url: string): string => url.replace(/\/(?=\?|$)/, '');
  if (withoutSlash(from) === withoutSlash(to)) return undefined;
  // The last one decides (Fetch, "location URL").
  const fragment = fragments.findLast((one) => one !== undefined);
  return fragment ? `${to}#${fragment}` : to;
}

export const movedLink = advice({
  id: 'moved-link',
  wording: {
    title: 'Moved links',
    lead: 'These have moved for good. They work for as long as someone keeps the redirect.',
    noun: 'moved link',
  },
  checkUrl(crawl, number) {
    if (!isPermanent(crawl.status(number))) return null;
    // What lies behind a temporary redirect, such as a log-in form, is no address to link to.
    const hops = workingRedirects(crawl, number);
    const home = hops.find((hop) => !isPermanent(crawl.status(hop)));
    if (home === undefined) return null;
    const from = crawl.url(number);
    const to = addressAfterMove(from, crawl.url(home), hops.slice(0, hops.indexOf(home)).map(crawl.fragmentSetBy));
    return to === undefined ? null : remark(from, `It has moved to ${to}`, to);
  },
});
