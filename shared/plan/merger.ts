import type { Entry, NumberedLinks } from '../model/entry.ts';
import type { LinkList } from '../model/link-list.ts';
import type { VisitStatus } from '../model/ports.ts';
import { REASONS } from '../model/reason.ts';
import { isUrl, NO_URL, ORPHAN, oneDeeper } from '../model/url-number.ts';
import type { PageFacts, Result, Visit } from '../model/visit.ts';
import type { LinkMarks } from '../url/scope.ts';
import { originOf } from '../url/url-parts.ts';
import { printOf } from './collapse.ts';
import type { CrawlState, Discovery } from './crawl-state.ts';
import type { Frontier, Source } from './frontier.ts';
import { unlessMissing } from './marked-missing.ts';
import { hearOtherSite } from './other-sites/probes.ts';
import { hearAgain, hearMadeUp } from './review.ts';
import { offerRoute, releaseRoutes } from './routes.ts';
import { FLAG, SAID } from './url-table.ts';
import { keptOfTool, linkingPage } from './views.ts';

const MOST_SITEMAPS = 50_000;
const DEEPEST_SITEMAP = 4;

/** A site need not have `/sitemap.xml`, and may say so with any client error, a redirect or a page. */
function whyUnread({ outcome, status, reason, sitemaps, isCutShort }: Visit, isNamed = false): string | null {
  if (isCutShort) return 'It ends early, or lists too many URLs.';
  if (outcome === 'ok') return isNamed && !sitemaps ? 'It is no sitemap.' : null;
  const isAbsent =
    outcome === 'redirect' || reason === 'access-denied' || (outcome === 'dead' && (status ?? 500) < 500);
  if (isAbsent && !isNamed) return null;
  if (outcome === 'redirect') return 'Its redirects never end, or lead to a URL that may not be requested.';
  return reason === 'http-error' ? `Its status is ${status}.` : REASONS[reason ?? 'error'];
}

/** Folds the results of one step into the state. */
export class Merger {
  readonly entries: Entry[] = [];
  /** Visits that were made on the way along a redirect, which no worker could record under their number. */
  readonly hopVisits: VisitStatus[] = [];
  links = 0;

  constructor(
    private readonly state: CrawlState,
    private readonly frontier: Frontier,
  ) {}

  merge({ taskId, visits }: Result): void {
    const task = this.state.task(taskId);
    for (const { url, reason, contradictsCopy } of visits) {
      if (contradictsCopy) this.state.distrustsCopies = true;
      // The controls failed too, so nothing more was asked.
      const isLost = reason === 'logged-out' || (reason === 'host-down' && task.purpose !== 'url');
      if (isLost && this.frontier.scope.isSite(url)) this.state.controlled.ending = reason;
    }
    if (task.purpose === 'url') this.mergeUrl(taskId, visits);
    else if (task.purpose === 'sitemap') this.mergeSitemap(taskId, task, visits.at(-1) as Visit);
    else if (task.purpose === 'made-up') hearMadeUp(this.state, visits);
    else if (task.purpose === 'again') hearAgain(this.frontier, visits);
    else if (task.purpose === 'unlinked') this.state.collapse.hear(visits);
  }

  private mergeUrl(taskId: number, visits: Visit[]): void {
    const { urls, traps } = this.state;
    const isStart = urls.has(taskId, FLAG.start);
    for (const [hop, visit] of visits.entries()) {
      const number = hop === 0 ? taskId : urls.find(visit.url);
      if (number === NO_URL || !this.accepts(number, visit, hop > 0)) continue;
      if (visit.addsCookie) this.state.cookieWays.sawCookie(number);
      if (hop > 0) this.hopVisits.push({ url: visit.url, number, outcome: visit.outcome, status: visit.status });
      if (this.isTool(number, visit)) this.record(number, keptOfTool(visit), isStart).viewOf = urls.parent.get(number);
      else this.recordContent(number, this.sift(number, visit), isStart);
      if (urls.has(number, FLAG.site)) traps.conclude(number, urls, this.frontier.release);
    }
  }

  private isTool(number: number, visit: Visit): boolean {
    const { urls, views } = this.state;
    const isWanted = urls.said.has(number, SAID.missing) || urls.hops.get(number) > 0;
    return !isWanted && views.isTool(number, visit, urls, this.frontier.spec.loggedIn);
  }

  /** What is to be kept of a visit. */
  private sift(number: number, visit: Visit): Visit {
    const { urls } = this.state;
    return unlessMissing(urls, number, this.frontier.files.sift(visit, urls.depth.get(number) === ORPHAN));
  }

  /** A URL can be visited twice, with and without a redirect's cookie. What a browser would have got stands. */
  private accepts(number: number, visit: Visit, isHop: boolean): boolean {
    const { urls } = this.state;
    const known = urls.outcome(number);
    if (known === null) return !urls.isWaiting(number) || !urls.has(number, FLAG.site) || this.frontier.hasBudget();
    if (known === 'ok' || known === 'skipped') return false;
    return visit.outcome === 'ok' || (isHop && known === 'redirect');
  }

  private recordContent(number: number, visit: Visit, isStart: boolean): void {
    const { urls, views } = this.state;
    const firstNew = urls.size;
    const entry = this.record(number, visit, isStart);
    if (views.isSuspect(number)) this.judgeOrder(entry, visit, firstNew);
    if (visit.page && urls.has(number, FLAG.site)) this.notePage(number, visit, visit.page);
  }

  private record(number: number, visit: Visit, isStart: boolean): Entry {
    const { urls, traps, progress } = this.state;
    const isSite = urls.has(number, FLAG.site);
    if (isSite && urls.isWaiting(number)) this.state.requested++;
    if (urls.outcome(number) === null) {
      progress.queued--;
      if (visit.outcome !== 'skipped') progress.done++;
      else if (isSite) this.state.requested--;
    }
    progress.dead += Number(visit.outcome === 'dead') - Number(urls.outcome(number) === 'dead');
    urls.settle(number, visit.outcome, visit.reason);
    urls.status.set(number, visit.status ?? 0);
    const { bytes, milliseconds, lastModified } = visit;
    const revision = urls.revision.add(number, 1) % 256;
    const entry: Entry = { taskId: number, revision, bytes, milliseconds, lastModified };
    this.entries.push(entry);

    const depth = urls.depth.get(number);
    const source: Source = { taskId: number, url: visit.url, depth, hops: 0, isOnTopic: false, isStart: false };
    if (isSite) traps.sawVisit(number, visit, urls);
    let target = NO_URL;
    if (visit.redirectsTo !== null) {
      entry.redirectFragment = visit.redirectFragment;
      target = this.frontier.offer(visit.redirectsTo, { ...source, hops: urls.hops.get(number) + 1, isStart });
      if (target !== NO_URL && urls.has(number, FLAG.hadLogin)) urls.mark(target, FLAG.hadLogin);
    }
    urls.describe(number, visit.kind, target);
    if (visit.page?.renderedAt) urls.mark(number, FLAG.rendered);
    releaseRoutes(this.frontier, number);
    if (!isSite) hearOtherSite(this.frontier, number, visit);
    if (!isSite) return entry;
    if (!this.frontier.subject.isCrawled && visit.status !== null) this.sawOrigin(originOf(visit.url));
    if (visit.isUnchanged) this.state.unchanged++;
    if (visit.isCutShort) this.state.gaps.add('page-cut-short', () => visit.url);
    if (visit.renderGap) this.state.gaps.add(visit.renderGap, () => visit.url);
    const isOnTopic = this.isOnTopic(visit);
    entry.page = visit.page?.wording ? { ...visit.page, wording: undefined } : visit.page;
    entry.isCutShort = visit.renderGap ? true : visit.isCutShort;
    entry.source = visit.source;
    entry.document = visit.document;
    entry.documentFormat = visit.documentFormat;
    entry.svgIds = visit.svgIds;
    entry.isManifest = visit.isManifest;
    entry.fileDigest = visit.fileDigest;
    entry.stored = visit.stored;
    if (visit.isUnchanged) entry.isUnchanged = true;
    if (visit.neededCookies) entry.neededCookies = true;
    entry.certificateExpires = visit.certificateExpires;
    entry.findings = visit.findings;
    // The other data files with links are loaded, as manifests are, or are SVG.
    const isData = visit.kind === 'data' && visit.svgIds === undefined;
    if (isData && visit.links && !urls.has(number, FLAG.loaded)) entry.isFeed = true;
    const page = visit.page && visit.links && linkingPage(visit.url, visit.page, visit.links.urls);
    entry.links = visit.links && this.offerAll(visit.links, { ...source, depth: oneDeeper(depth), isOnTopic, page });
    if (entry.links) this.state.controlled.anchors.wantAll(urls, entry.links);
    return entry;
  }

  /** A sort order speaks for its kind only if it was not the first to link to anything but other views. */
  private judgeOrder(entry: Entry, visit: Visit, firstNew: number): void {
    const { urls, views } = this.state;
    const order = views.orderOf(entry.taskId, visit, urls);
    const isContent = (link: number): boolean =>
      link >= firstNew && !views.isSuspect(link) && urls.reason(link) !== 'view';
    if (order) entry.viewOf = order.original;
    if (!order?.isSure || entry.links?.targets.some(isContent)) this.frontier.releaseViews(entry.taskId);
  }

  private notePage(number: number, { url, bytes, source }: Visit, { look, sign, title, refresh }: PageFacts): void {
    const { urls } = this.state;
    // A folder's file stands in for nothing, unless a rule serves it for another path.
    if (source && !source.isRewrite && !url.includes('#')) return;
    urls.look.set(number, look);
    urls.sign.set(number, sign ?? null);
    urls.print.set(number, printOf(bytes, title));
    const target = refresh && !refresh.isInNoscript && urls.depth.get(number) <= 1 ? urls.find(refresh.url) : NO_URL;
    if (target !== NO_URL && target !== number) urls.refreshes.set(number, target);
  }

  /** A check has no start URLs to learn from which origins answer. */
  private sawOrigin(origin: string): void {
    const origins = this.state.site?.origins;
    if (!origins?.includes(origin)) origins?.push(origin);
  }

  private isOnTopic(visit: Visit): boolean {
    const page = visit.page ?? visit.document;
    if (this.frontier.spec.settings.focus.length > 0) return page?.isOnTopic ?? false;
    return page?.words.some((count) => count > 0) ?? false;
  }

  private offerAll(links: LinkList, source: Source): NumberedLinks {
    const { frontier } = this;
    const { scope, needsTexts } = frontier;
    const { urls, texts, lines, fragments, logins, loads, nofollows, aliases, missing, routes } = links;
    const eachText = needsTexts || !isUrl(source.taskId) ? texts.split('\n') : [];
    const unfollowed = new Set(nofollows);
    const marksAt = (position: number): LinkMarks | undefined =>
      needsTexts ? { text: eachText[position] ?? '', nofollow: unfollowed.has(position) } : undefined;
    const [others, marked] = [aliases && new Set(aliases), missing && new Set(missing)];
    const sourceAt = (position: number): Source => {
      if (others?.has(position)) return { ...source, isAlias: true };
      // A link that is marked as missing is named like a view, and must be checked all the same.
      return marked?.has(position) ? { ...source, page: undefined } : source;
    };
    const arePlain = !needsTexts && isUrl(source.taskId) && frontier.spec.settings.dropParams.length === 0;
    const targets = this.state.urls.findAll(urls);
    let eachUrl: string[] | undefined;
    for (let position = 0; position < targets.length; position++) {
      if (arePlain && frontier.knowsEnoughOf(targets[position] as number, source.depth)) continue;
      eachUrl ??= urls.split('\n');
      const url = eachUrl[position] as string;
      // A sitemap lists its own site alone. Another language, whose link has a text, may be on any.
      const isLeftOut = url === '' || (!isUrl(source.taskId) && !eachText[position] && !scope.isSite(url));
      targets[position] = isLeftOut
        ? NO_URL
        : frontier.offer(scope.dropParams(url), sourceAt(position), marksAt(position));
    }
    const mark = (positions: number[], flag: number): void => {
      for (const position of positions)
        if (targets[position] !== NO_URL) this.state.urls.mark(targets[position] as number, flag);
    };
    mark(logins ?? [], FLAG.hadLogin);
    mark(loads ?? [], FLAG.loaded);
    for (const target of missing?.map((position) => targets[position] as number) ?? [])
      if (this.state.urls.has(target, FLAG.site)) this.state.urls.said.mark(target, SAID.missing);
    for (const [position, fragment] of routes ?? []) {
      const target = targets[position] ?? NO_URL;
      if (target !== NO_URL) offerRoute(frontier, target, { fragment, source, marks: marksAt(position) });
    }
    this.links += targets.length;
    return { targets, texts, lines, fragments, loads, routes, quotes: links.quotes, dates: links.dates };
  }

  private mergeSitemap(taskId: number, discovery: Discovery, end: Visit): void {
    const { state } = this;
    const why = whyUnread(end, discovery.isNamed);
    if (why)
      this.leaveUnread(
        discovery.url,
        `The sitemap ${discovery.url} was not read${end.isCutShort ? ' whole' : ''}. ${why}`,
      );
    if (end.outcome !== 'ok') return;

    for (const url of end.sitemaps ?? []) this.addSitemap(url, true, (discovery.nesting ?? 0) + 1);
    const source = { taskId, url: discovery.url, depth: ORPHAN, hops: 0, isOnTopic: false, isStart: false };
    const links = end.links && this.offerAll(this.frontier.files.siftSitemap(end.links), source);
    if (links?.targets.includes(NO_URL))
      state.note(`The sitemap ${discovery.url} lists URLs of other hosts, which were left out.`);
    this.entries.push({
      taskId,
      revision: 0,
      bytes: null,
      source: end.source,
      links,
      findings: end.findings,
      isCutShort: end.isCutShort,
    });
  }

  leaveUnread(url: string, note: string): void {
    this.state.gaps.add('sitemap-unread', () => url);
    this.state.note(note);
  }

  addSitemap(url: string, isNamed: boolean, nesting: number): void {
    const { scope } = this.frontier;
    if (nesting > DEEPEST_SITEMAP || this.state.discoveries.length >= MOST_SITEMAPS) {
      this.leaveUnread(
        url,
        `Sitemaps past the first ${MOST_SITEMAPS}, or under more than ${DEEPEST_SITEMAP} indexes, were not read.`,
      );
    } else if (!scope.isSite(url) && !this.frontier.spec.settings.external) {
      this.leaveUnread(url, `The sitemap ${url} is on another host, and was not read.`);
    } else if (scope.startRefusal(url) === null) {
      this.state.addDiscovery({ url, purpose: 'sitemap', isNamed, nesting });
    } else if (this.state.excludedSitemaps.length < MOST_SITEMAPS) {
      this.state.excludedSitemaps.push(url);
    }
  }
}
