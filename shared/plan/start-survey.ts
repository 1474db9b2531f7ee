import { LONGEST_CARRIED_URL, type Site } from '../model/batch.ts';
import { REASONS } from '../model/reason.ts';
import type { Result, Visit } from '../model/visit.ts';
import { FingerprintSet } from '../tables/fingerprint-set.ts';
import { isSignOnUrl } from '../url/log-in-url.ts';
import { PROBE_NAME } from '../url/page-name.ts';
import { hostOf, originOf, pathOf, withoutWww } from '../url/url-parts.ts';
import type { Frontier } from './frontier.ts';
import type { Merger } from './merger.ts';

/** A start URL that ends so is a mistake in the command, and no news of the site. */
const MISTAKES = ['host-not-found', 'private-address'];
const MOST_CONTROLS = 20;

const endOf = ({ visits }: Result): Visit => visits.at(-1) as Visit;

function endsAtForeignLogIn(result: Result): boolean {
  const end = endOf(result);
  if (withoutWww(hostOf(end.url)) === withoutWww(hostOf(result.visits[0]?.url ?? ''))) return false;
  return end.page?.sign === 'log-in' || isSignOnUrl(end.url);
}

function whyNotOk(result: Result): string {
  const end = endOf(result);
  const start = result.visits[0]?.url;
  const subject = end.url === start ? start : `${start}, which redirects to ${end.url}`;
  let why: string = REASONS[end.reason ?? 'redirect-loop'];
  if (end.reason === 'http-error') why = `It answered with status ${end.status}.`;
  if (end.status === 401 || end.status === 403) why += ' If it needs a log-in, send one with --header, or use --login.';
  if (end.reason === null) why = 'Its redirects never end, or lead to an excluded URL.';
  if (end.reason === 'robots') {
    const { trouble } = result.robots ?? {};
    why = trouble
      ? `Its robots.txt could not be read (${trouble}), which forbids crawling.`
      : 'Its robots.txt forbids it.';
    why += ' If the site is yours, use --ignore-robots.';
  }
  return `Cannot start from ${subject}. ${why}`;
}

/** Why there is nothing to audit or to report, if that is so. */
export function startRefusal(results: Result[]): string | null {
  const loggingIn = results.find(endsAtForeignLogIn);
  if (loggingIn) {
    const { url } = endOf(loggingIn);
    const page = originOf(url) + pathOf(url);
    return `${loggingIn.visits[0]?.url} leads to a log-in page on another host, ${page}. Send a log-in with --header, or use --login.`;
  }
  if (!results.every((result) => MISTAKES.includes(endOf(result).reason ?? ''))) return null;
  return results[0] ? whyNotOk(results[0]) : 'No start URL can be requested: each is excluded or too long.';
}

export const isOk = (result: Result): boolean => endOf(result).outcome === 'ok';

/** Why the audit is inconclusive, if a start URL makes it so. A dead one does only if its host has no other. */
export function unseenStart(results: Result[]): string | null {
  const hostIn = ({ visits }: Result): string => withoutWww(hostOf(visits[0]?.url ?? ''));
  const seenHosts = new Set(results.filter(isOk).map(hostIn));
  const isOpen = (result: Result): boolean => ['unsure', 'skipped'].includes(endOf(result).outcome);
  const unseen = results.find((result) => isOpen(result) || !seenHosts.has(hostIn(result)));
  return unseen ? whyNotOk(unseen) : null;
}

/** The start URLs' ends, of those that answered and gave nothing to go on with. */
export function emptyStarts(results: Result[]): Visit[] {
  const ends = new Map(results.filter(isOk).map((result) => [endOf(result).url, endOf(result)]));
  return [...ends.values()].filter(({ links, page, document }) => (page ? page.isBlank : !document && !links?.urls));
}

/** A host that a start URL only bounces off, to come back with a cookie, is no part of the site. */
export function siteOf(startUrls: string[], results: Result[]): Site {
  const hosts = new Set(startUrls.map(hostOf));
  const origins = new Set<string>();
  for (const result of results) {
    const comesBack = hostOf(endOf(result).url) === hostOf(result.visits[0]?.url ?? '');
    for (const { url, status } of result.visits) {
      if (!comesBack) hosts.add(hostOf(url));
      if (status !== null) origins.add(originOf(url));
    }
  }
  // Of the start URLs that set the same cookies, the first stands.
  const setters = results.filter(
    (result, index) =>
      result.cookieNames && results.findIndex((one) => one.cookieNames === result.cookieNames) === index,
  );
  const cookieSetters = setters.length > 0 ? setters.map(({ taskId }) => taskId) : undefined;
  const ends = results.filter(isOk).map((result) => endOf(result).url);
  const pages = new Map(ends.filter((url) => url.length <= LONGEST_CARRIED_URL).map((url) => [originOf(url), url]));
  return {
    hosts: [...hosts],
    origins: [...origins],
    pages: [...pages.values()].slice(0, MOST_CONTROLS),
    cookieSetters,
  };
}

/** For each origin or folder, asks for its sitemaps, and for a URL beside its first start page that cannot exist. */
export function discover(results: Result[], frontier: Frontier, merger: Merger): void {
  const { subject, spec } = frontier;
  const placeOf = (url: string): string => subject.folderOf(url)?.url ?? originOf(url);
  const seen = new FingerprintSet();
  const starts = results
    .filter(isOk)
    .map((result) => ({ url: endOf(result).url, robots: result.robots }))
    .filter(({ url }) => !subject.folderOf(url)?.isMarkdown && !seen.repeats(placeOf(url)));
  for (const { url, robots } of spec.settings.sitemap ? starts : []) {
    const file = `${originOf(url)}/robots.txt`;
    if (robots?.trouble || robots?.isCutShort)
      merger.leaveUnread(file, `${file} could not be read whole, so the sitemaps that it may name were not.`);
  }
  for (const { url, robots } of spec.settings.sitemap ? starts : []) {
    const mount = subject.folderOf(url);
    const named = mount?.sitemaps ?? robots?.sitemaps ?? [];
    for (const sitemap of named) merger.addSitemap(sitemap, true, 0);
    if (named.length === 0 && !mount) merger.addSitemap(`${originOf(url)}/sitemap.xml`, false, 0);
  }
  for (const { url } of starts) frontier.ask(new URL(PROBE_NAME, url).href, 'made-up');
}
