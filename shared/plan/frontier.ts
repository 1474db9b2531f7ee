import { unescape as percentDecode } from 'node:querystring';
import type { Reason } from '../model/reason.ts';
import { NO_URL, ORPHAN } from '../model/url-number.ts';
import { MOST_REDIRECTS } from '../model/visit.ts';
import { WordCounter } from '../read/word-counter.ts';
import type { CrawlSpec } from '../settings/spec.ts';
import { Subject } from '../settings/subject.ts';
import type { MinHeap } from '../tables/min-heap.ts';
import { type LinkMarks, Scope } from '../url/scope.ts';
import { targetOf } from '../url/url-parts.ts';
import type { CrawlState, Discovery } from './crawl-state.ts';
import { PageFiles } from './page-files.ts';
import { FLAG } from './url-table.ts';
import type { LinkingPage } from './views.ts';

/** The table lists this many URLs beyond `maxUrls`: other sites', and those that were left out. */
export const EXTRA_URLS = 2_000_000;
const MOST_TEXT_BYTES = 1_400_000_000;
/** A queue key is a priority above a URL's number. */
const NUMBERS = 2 ** 24;
/** How many of the site's URLs may be picked and not yet merged. It is the same everywhere: it shapes the order. */
const WINDOW = { breadth: 32_768, choosy: 256 };
const CHOICES_WITHIN_LIMIT = 20;
const PLAIN_LINK: LinkMarks = { text: '', nofollow: false };

/** What offers a URL: a page, a redirect or a sitemap. */
export interface Source {
  taskId: number;
  url: string;
  /** The depth that it gives to what it offers. */
  depth: number;
  /** How many redirects in a row this makes. */
  hops: number;
  isOnTopic: boolean;
  /** It is a start URL's redirect. */
  isStart: boolean;
  /** Only a page's links may be views. */
  page?: LinkingPage;
  /** The link is only another name for what holds it. */
  isAlias?: boolean;
}

/** Numbers the URLs that are found, applies the limits, and picks what to request next. */
export class Frontier {
  readonly subject: Subject;
  readonly files: PageFiles;
  private readonly topic: WordCounter;
  private readonly window: number;
  private readonly year: number;
  private knownScope: Scope | null = null;

  constructor(
    readonly state: CrawlState,
    readonly spec: CrawlSpec,
  ) {
    const { order, maxUrls, focus, words } = spec.settings;
    this.subject = new Subject(spec);
    this.files = new PageFiles(state, this.subject, spec.selection);
    this.topic = new WordCounter(focus.length > 0 ? focus : words);
    this.year = new Date(spec.startedAt).getUTCFullYear();
    const choosy = Math.max(1, Math.min(WINDOW.choosy, Math.floor(maxUrls / CHOICES_WITHIN_LIMIT)));
    this.window = order === 'breadth' ? WINDOW.breadth : choosy;
  }

  /** Not before the start URLs have answered. */
  get scope(): Scope {
    this.knownScope ??= new Scope(this.spec, this.state.site?.hosts ?? [], this.state.corrections);
    return this.knownScope;
  }

  /** Whether `offer` reads link texts. */
  get needsTexts(): boolean {
    return this.spec.loggedIn || this.spec.settings.order === 'best';
  }

  seed(): void {
    const { urls, progress } = this.state;
    const scope = new Scope(this.spec, []);
    this.state.cookieWays.given = new Map(this.spec.cookieWays);
    for (const url of this.spec.settings.urls) {
      const number = urls.add(url.slice(0, 16_000), 0, NO_URL);
      urls.mark(number, FLAG.site | FLAG.start);
      const refusal = scope.startRefusal(url) ?? (this.hasBudget() ? null : 'max-urls');
      if (refusal) {
        urls.settle(number, 'skipped', refusal);
        continue;
      }
      progress.queued++;
      this.take(number);
    }
  }

  /** Gives the URL's number, or `NO_URL` if the table is full. */
  offer(url: string, source: Source, link = PLAIN_LINK): number {
    const { urls } = this.state;
    let number = urls.find(url);
    if (number === NO_URL) {
      if (urls.size >= this.spec.settings.maxUrls + EXTRA_URLS || urls.textBytes >= MOST_TEXT_BYTES) {
        this.state.gaps.add('max-urls', () => url);
        return NO_URL;
      }
      number = urls.add(url, source.depth, source.taskId);
      this.state.cookieWays.inherit(number, source.taskId);
      if (this.scope.isSite(url)) urls.mark(number, FLAG.site);
      else this.state.traps.sawOtherSite(url, source, urls);
      this.admit(number, url, source, link);
      return number;
    }

    const isNearer = source.depth < urls.depth.get(number);
    if (isNearer) urls.depth.set(number, source.depth);
    if (urls.isWaiting(number)) {
      if (link !== PLAIN_LINK && this.scope.isUnsafe(url, link)) {
        this.state.unsafeLinks.add(url);
        urls.settle(number, 'skipped', 'unsafe-action');
        this.state.progress.queued--;
        this.state.traps.conclude(number, urls, this.release);
        this.releaseViews(number);
      } else if (this.rate(number, url, source, link.text) || isNearer) this.enqueue(number);
    } else if (this.dependsOnWay(number)) {
      this.admit(number, url, source, link);
    }
    return number;
  }

  /** Adds a control, unless it is excluded or was asked for before. Says whether it did. */
  ask(url: string, purpose: Discovery['purpose']): boolean {
    return this.scope.startRefusal(url) === null && this.state.addDiscovery({ url, purpose });
  }

  /** Whether a plain link from this depth would change nothing. Most do not, and so are never made a string. */
  knowsEnoughOf(number: number, depth: number): boolean {
    const { urls } = this.state;
    return number !== NO_URL && urls.depth.get(number) <= depth && !this.dependsOnWay(number);
  }

  /** Queues a URL that its template's budget held back. */
  readonly release = (number: number): boolean => {
    if (this.state.urls.reason(number) !== 'trap') return false;
    this.state.urls.settle(number, null, null);
    this.state.progress.queued++;
    this.enqueue(number);
    return true;
  };

  /** Offers again what was held back as a view, on the evidence that this URL was to give. */
  releaseViews(suspect: number): void {
    const { urls, views } = this.state;
    for (const number of views.disprove(suspect)) {
      if (urls.reason(number) !== 'view' || !this.dependsOnWay(number)) continue;
      const [taskId, depth] = [urls.parent.get(number), urls.depth.get(number)];
      const source = { taskId, url: this.state.urlOf(taskId), depth, hops: 0, isOnTopic: false, isStart: false };
      this.admit(number, urls.url(number), source, PLAIN_LINK);
    }
  }

  /** Once nothing else is left, offers the folders' unread pages as orphans. */
  offerFiles(): void {
    const { state } = this;
    if (state.hasOfferedFiles || state.siteTasks.open + state.deferredTasks.open > 0) return;
    state.hasOfferedFiles = true;
    for (const url of this.files.unread()) {
      this.offer(url, { taskId: NO_URL, url, depth: ORPHAN, hops: 0, isOnTopic: false, isStart: false });
    }
    this.pick();
  }

  hasBudget(): boolean {
    return this.state.requested < this.spec.settings.maxUrls;
  }

  /** Moves URLs from the queues to the task sequences. With a depth limit it goes level by level, so that depths are exact. */
  pick(): void {
    const { state } = this;
    const { maxDepth } = this.spec.settings;
    if (state.siteTasks.open === 0 && (state.stop !== null || !this.hasBudget()))
      state.traps.releaseUnjudged(this.release);
    while (state.stop === null) {
      const deepest = maxDepth === undefined ? ORPHAN : state.level;
      const inRound = this.spec.loggedIn ? Math.min(deepest, this.beginRound()) : deepest;
      while (state.siteTasks.open < this.window && this.hasBudget() && this.nextDepth(state.siteQueue) <= inRound) {
        this.take(state.siteQueue.pop() % NUMBERS);
      }
      while (this.nextDepth(state.otherQueue) <= deepest) this.take(state.otherQueue.pop() % NUMBERS);

      if (maxDepth === undefined || state.siteTasks.open + state.deferredTasks.open > 0) return;
      const siteDepth = this.hasBudget() ? this.nextDepth(state.siteQueue) : ORPHAN;
      const level = Math.min(siteDepth, this.nextDepth(state.otherQueue));
      if (level > maxDepth) return;
      state.level = level;
    }
  }

  /**
   * A logged-in crawl reads all pages of a round before it requests their links, since any of them may mark a link as
   * unsafe. Gives the greatest depth to pick now.
   */
  private beginRound(): number {
    const { site, siteTasks, siteQueue, unsafeLinks } = this.state;
    const depth = this.nextDepth(siteQueue);
    if (siteTasks.open > 0 || depth > ORPHAN) return -1;
    if (site && !unsafeLinks.isEmpty) site.unsafeLinks = unsafeLinks.toBase64();
    return this.spec.settings.order === 'breadth' ? depth : ORPHAN;
  }

  /** Another way to such a URL may be an honest one. */
  private dependsOnWay(number: number): boolean {
    const { urls } = this.state;
    const reason = urls.reason(number);
    return (
      reason === 'trap' || reason === 'too-many-redirects' || (reason === 'view' && !urls.has(number, FLAG.picked))
    );
  }

  private admit(number: number, url: string, source: Source, link: LinkMarks): void {
    const { urls } = this.state;
    const refusal = this.refusal(number, url, source, link);
    urls.settle(number, refusal && 'skipped', refusal);
    const isUnsafe = refusal === 'unsafe-action' || (refusal === 'view' && this.scope.isUnsafe(url, link));
    if (isUnsafe && !this.scope.isUnsafe(url)) this.state.unsafeLinks.add(url);
    // No other link is to have it requested.
    if (isUnsafe && refusal === 'view') urls.mark(number, FLAG.picked);
    if (refusal) return;
    if (source.hops !== urls.hops.get(number)) urls.hops.set(number, source.hops);
    this.state.progress.queued++;
    this.state.views.count(number);
    this.rate(number, url, source, link.text);
    this.enqueue(number);
  }

  private refusal(number: number, url: string, source: Source, link: LinkMarks): Reason | null {
    if (source.hops > MOST_REDIRECTS) return 'too-many-redirects';
    if (source.isStart) return this.scope.startRefusal(url);
    const refusal = this.scope.refusal(url, link);
    if (!this.subject.isCrawled || (refusal && refusal !== 'unsafe-action')) return refusal;
    const { urls, views } = this.state;
    const page = urls.has(number, FLAG.site) ? source.page : undefined;
    // A view is no gap, so it is not named as an unsafe link either.
    if (source.isAlias || (page && views.isKnown(number, url, page, urls))) return 'view';
    // A file that exists is no trap.
    if (refusal || !urls.has(number, FLAG.site) || source.taskId === NO_URL) return refusal;
    // What lies past the depth limit is never judged, and must not keep its template waiting.
    if (urls.depth.get(number) > (this.spec.settings.maxDepth ?? ORPHAN)) return null;
    if (page && views.holds(number, url, page, urls)) return 'view';
    return this.state.traps.isTrap(number, url, source, urls, this.year) ? 'trap' : null;
  }

  /** In `best` order, weighs one more link to a URL. Says whether that moved it up. */
  private rate(number: number, url: string, source: Source, text: string): boolean {
    if (this.spec.settings.order !== 'best') return false;
    const { relevance, inLinks } = this.state;
    const before = this.priority(number);
    const mentions = (words: string): number => Number(this.topic.count(words).some((count) => count > 0));
    const linkRelevance = 4 * mentions(text) + 3 * mentions(percentDecode(targetOf(url)).replace(/[-_+]/g, ' '));
    // A page on the topic counts twice if the way to it was on the topic too: a home page mentions everything.
    const pageRelevance = source.isOnTopic ? 1 + Math.sign(relevance.get(source.taskId)) : 0;
    const total = source.hops > 0 ? relevance.get(source.taskId) : linkRelevance + pageRelevance;
    relevance.set(number, Math.max(relevance.get(number), total));
    inLinks.set(number, Math.min(0xffff, inLinks.get(number) + 1));
    return this.priority(number) < before;
  }

  /** Lower goes first. */
  private priority(number: number): number {
    const { urls, relevance, inLinks } = this.state;
    const depth = urls.depth.get(number);
    const order = urls.has(number, FLAG.site) ? this.spec.settings.order : 'breadth';
    if (order === 'best') return 1000 - 32 * relevance.get(number) - (32 - Math.clz32(inLinks.get(number)));
    return order === 'breadth' || depth === ORPHAN ? depth : ORPHAN - 1 - depth;
  }

  private enqueue(number: number): void {
    const queue = this.state.urls.has(number, FLAG.site) ? this.state.siteQueue : this.state.otherQueue;
    queue.push(this.priority(number) * NUMBERS + number);
  }

  /** The depth of the queue's first URL. A URL that moved up left its old key behind, and those are dropped here. */
  private nextDepth(queue: MinHeap): number {
    for (let key = queue.peek(); key !== null; key = queue.peek()) {
      if (this.state.urls.isWaiting(key % NUMBERS)) return this.state.urls.depth.get(key % NUMBERS);
      queue.pop();
    }
    return Number.POSITIVE_INFINITY;
  }

  private take(number: number): void {
    const { urls, siteTasks, deferredTasks } = this.state;
    const isSite = urls.has(number, FLAG.site);
    urls.mark(number, FLAG.picked);
    (isSite ? siteTasks : deferredTasks).taskIds.push(number);
    if (isSite) this.state.requested++;
  }
}
