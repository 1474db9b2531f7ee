import type { Reason } from '../model/reason.ts';
import { NO_URL } from '../model/url-number.ts';
import type { Visit } from '../model/visit.ts';
import { isFormalUrl, isHelpUrl, isLogInUrl } from '../url/log-in-url.ts';
import { PROBE_NAME } from '../url/page-name.ts';
import { pathOf } from '../url/url-parts.ts';
import type { CrawlState } from './crawl-state.ts';
import type { Frontier } from './frontier.ts';
import { WantedAnchors } from './other-sites/anchors.ts';
import { hearProbe, OtherSites } from './other-sites/probes.ts';
import * as shown from './shown-pages.ts';
import { FLAG, type UrlTable } from './url-table.ts';

// When nothing is left to request, Plan looks for pages that stand in for others. A repeated or suspicious page is held
// against two controls: a name that can't exist, and URLs that have answered before.

/** A healthy site is asked no more questions than this. A made-up name that shows a page is not counted. */
const SPARE_REQUESTS = 3;
const MOST_PROBES = 100;
/** Two URLs are often one page's old and new name. */
const MANY_NAMES = 3;

/** What the controls have shown. */
export class Controlled {
  spare = SPARE_REQUESTS;
  probes = 0;
  /** What the site shows for names that can't exist: the pages' shapes and looks, and where it or its router sends them. */
  missing = { shapes: [] as number[], looks: [] as number[], targets: [] as string[] };
  /** Looks that several URLs show, with nothing to tell whether it is their own. */
  repeated = new Set<number>();
  /** Looks that have proved to stand in the place of other pages. */
  standIns = new Map<number, Reason>();
  /** The site ended behind a holding page or a log-in. */
  ending: 'host-down' | 'logged-out' | null = null;
  /** Why a start URL shows that the site is closed. */
  closure: string | null = null;
  readonly otherSites = new OtherSites();
  readonly anchors = new WantedAnchors();
}

/** Asks again for a URL that showed a suspect, and for pages that were well. */
export function recheck(frontier: Frontier): void {
  const { urls, controlled } = frontier.state;
  const isTurnedAway = (number: number): boolean =>
    urls.status.get(number) === 401 || shown.leadsToLogIn(urls, number) || shown.showsStrayForm(urls, number);
  const turnedAway = frontier.spec.loggedIn ? urls.where(isTurnedAway) : [];
  const isNotice = (number: number): boolean => showsNotice(urls, number);
  const suspects = urls.where((number) => isRepeat(frontier, number) || isNotice(number));
  // A holding page comes in a long run, so the middle one of all suspects is the likeliest to have shown it.
  const suspect = suspects.findLast(isNotice) ?? suspects[suspects.length >> 1] ?? NO_URL;
  const look = shown.shownAt(urls, suspect);
  const first = suspects.find((number) => shown.shownAt(urls, number) === look) ?? NO_URL;
  const last = turnedAway.at(-1) ?? NO_URL;
  // Any one page may be open to all, so a log-in has several controls.
  const controls = [first, turnedAway[0] ?? NO_URL, last, last < 0 ? NO_URL : urls.parent.get(last) + 1];
  const pages = controls.map((number) => pageBefore(frontier.state, number));
  for (const number of new Set([suspect, ...pages])) {
    if (number !== NO_URL && frontier.ask(urls.url(number), 'again')) controlled.spare--;
  }
}

/** Asks for a made-up name in the folder of each page that looks like an error, while that keeps finding some. */
export function probeFolders(frontier: Frontier): void {
  const { urls, controlled } = frontier.state;
  const isUnexplained = (number: number): boolean => !controlled.missing.looks.includes(shown.shownAt(urls, number));
  const tests = [
    (number: number): boolean => ['missing', 'error', 'notice'].includes(urls.sign.get(number) ?? ''),
    (number: number): boolean => isRepeat(frontier, number),
    // A closed section shows one page, and so is not repeated.
    (number: number): boolean =>
      ['dead-end', 'log-in', 'locked', 'notice', 'vacant'].includes(urls.sign.get(urls.end(number)) ?? '') &&
      pathOf(urls.url(number)).endsWith('/'),
  ];
  for (const test of frontier.subject.isCrawled ? tests : []) {
    for (const number of urls.where((number) => test(number) && isUnexplained(number))) {
      if (controlled.spare <= 0 || controlled.probes >= MOST_PROBES) return;
      const url = urls.url(number);
      const isMissingFolder = urls.sign.get(number) === 'missing' && pathOf(url).endsWith('/');
      if (!frontier.ask(new URL(isMissingFolder ? `../${PROBE_NAME}/` : PROBE_NAME, url).href, 'made-up')) continue;
      controlled.spare--;
      controlled.probes++;
    }
  }
}

export function hearMadeUp({ controlled }: CrawlState, visits: Visit[]): void {
  const { url, page, outcome } = visits.at(-1) as Visit;
  if (hearProbe(controlled.otherSites, visits[0] as Visit) || outcome !== 'ok') return;
  const { shapes, looks, targets } = controlled.missing;
  if (page?.renderedAt && page.renderedAt !== url) targets.push(page.renderedAt);
  if (page && visits.length === 1) shapes.push(page.shapeHash);
  else targets.push(url);
  if (controlled.probes > 0 && !looks.includes(shown.shownIn(visits))) controlled.spare++;
  looks.push(shown.shownIn(visits));
}

export function hearAgain(frontier: Frontier, visits: Visit[]): void {
  const { urls, controlled } = frontier.state;
  const number = urls.find((visits[0] as Visit).url);
  if (urls.has(number, FLAG.site)) hearOwnPageAgain(frontier, number, visits);
  else if (visits[0]?.outcome === 'ok') controlled.anchors.hear(urls, number, visits[0]);
}

function hearOwnPageAgain(frontier: Frontier, number: number, visits: Visit[]): void {
  const { urls, controlled } = frontier.state;
  const { page, status, outcome } = visits.at(-1) as Visit;
  const [before, now] = [shown.shownAt(urls, number), shown.shownIn(visits)];
  if (now === before) return;
  if (isRepeat(frontier, number) || showsNotice(urls, number)) {
    if (outcome === 'ok' && page?.sign !== 'notice') controlled.standIns.set(before, 'maintenance');
    return;
  }
  const isToLogIn = ({ redirectsTo: to }: Visit): boolean =>
    to !== null && shown.namesLogIn(to, frontier.scope.isSite(to));
  const meetsLogIn = page
    ? page.sign === 'log-in' || isLogInUrl(visits.at(-1)?.url ?? '')
    : status === 401 || visits.some(isToLogIn);
  if (!meetsLogIn && page?.sign !== 'notice' && !controlled.repeated.has(now)) return;
  controlled.ending = meetsLogIn && frontier.spec.loggedIn ? 'logged-out' : 'host-down';
  if (now !== 0) controlled.standIns.set(now, meetsLogIn ? 'logged-out' : 'maintenance');
}

/** Settles what needs no request, so also for a crawl that was stopped. */
export function conclude(frontier: Frontier): void {
  const { urls, controlled } = frontier.state;
  const { loggedIn } = frontier.spec;
  for (const look of shown.repeatedLooks(urls, 2, (number) => showsNotice(urls, number)))
    controlled.standIns.set(look, 'maintenance');
  for (const look of shown.repeatedLooks(urls, 2, (number) => loggedIn && shown.showsStrayForm(urls, number)))
    controlled.standIns.set(look, 'logged-out');

  for (let start = 0; start < urls.size && urls.has(start, FLAG.start); start++) {
    const entrance = shown.entranceOf(urls, start);
    const look = urls.look.get(entrance);
    const sign = urls.sign.get(entrance);
    const isLogIn = shown.leadsToLogIn(urls, start) || sign === 'log-in' || sign === 'locked';
    const isBarrier = isLogIn || sign === 'notice' || sign === 'vacant';
    if (loggedIn && shown.leadsToLogIn(urls, start)) controlled.ending = 'logged-out';
    const isEverywhere = look !== 0 && frontier.subject.mayBeClosed && controlled.missing.looks.includes(look);
    if (!isBarrier && isEverywhere && !shown.opensOnPage(urls, entrance, isFormalUrl)) controlled.repeated.add(look);
    if (!isBarrier || look === 0 || shown.opensOnPage(urls, entrance, isHelpUrl)) continue;
    controlled.standIns.set(look, isLogIn ? 'logged-out' : 'maintenance');
    if (isLogIn && loggedIn) controlled.ending = 'logged-out';
    const notice = sign === 'vacant' ? 'a placeholder for a site' : 'a notice of maintenance';
    const what = isLogIn ? 'a log-in form. Send a log-in with --header, or use --login' : notice;
    controlled.closure ??= `The site is closed: ${urls.url(start)} shows nothing but ${what}.`;
  }
}

export function findRepeats({ urls, controlled }: CrawlState): void {
  controlled.repeated = shown.repeatedLooks(urls, MANY_NAMES, (number) => shown.mayBeStandIn(urls, number));
}

/** At its own address a notice stands in for nothing. */
function showsNotice(urls: UrlTable, number: number): boolean {
  return urls.sign.get(urls.end(number)) === 'notice' && !shown.isRedirectEnd(urls, number);
}

/** What a log-in explains needs no other control. */
function isRepeat(frontier: Frontier, number: number): boolean {
  const { urls, controlled } = frontier.state;
  if (controlled.repeated.size === 0 || !shown.mayBeStandIn(urls, number)) return false;
  const isExplained =
    shown.leadsToLogIn(urls, number) || (frontier.spec.loggedIn && urls.sign.get(number) === 'log-in');
  return !isExplained && controlled.repeated.has(shown.shownAt(urls, number));
}

/** The last ordinary page that was found before a URL. */
function pageBefore({ urls, controlled }: CrawlState, number: number): number {
  for (let page = number - 1; page >= 0; page--) {
    const isOrdinary = urls.look.get(page) !== 0 && !['notice', 'log-in'].includes(urls.sign.get(page) ?? '');
    if (isOrdinary && !controlled.repeated.has(urls.look.get(page)) && !isLogInUrl(urls.url(page))) return page;
  }
  return NO_URL;
}
