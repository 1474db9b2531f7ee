import type { JoinedCrawl } from '../rule.ts';
import { advice, remark } from './advice.ts';

export const isPermanent = (status: number | null): boolean => status === 301 || status === 308;

/** A linked URL and each that it redirects to. None if the way ends badly, which other rules tell. */
export function workingRedirects(crawl: JoinedCrawl, number: number): number[] {
  if (crawl.outcome(number) !== 'redirect' || !crawl.isLinked(number) || crawl.isSoft404(number)) return [];
  const hops = crawl.hops(number);
  return crawl.outcome(hops.at(-1) ?? number) === 'unsure' ? [] : hops;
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
    const home = workingRedirects(crawl, number).find((hop) => !isPermanent(crawl.status(hop)));
    if (home === undefined) return null;
    const [from, to] = [crawl.url(number), crawl.url(home)];
    // Servers add and drop a closing slash by themselves, and will go on doing so.
    const withoutSlash = (url: string): string => url.replace(/\/(?=\?|$)/, '');
    return withoutSlash(from) === withoutSlash(to) ? null : remark(from, `It has moved to ${to}`, to);
  },
});
