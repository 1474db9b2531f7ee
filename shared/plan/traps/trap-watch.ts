import type { Visit } from '../../model/visit.ts';
import { Column } from '../../tables/column.ts';
import { addressOf, fileKindOf, isRepetitive, isShallow, looksLikeExport } from '../../url/url-shapes.ts';
import type { UrlTable } from '../url-table.ts';
import { Budgets } from './budgets.ts';
import { Novelty } from './novelty.ts';
import { Templates } from './templates.ts';

/** What is new counts for this many URLs on the way to it: a file, its day, its month and its year. */
const REWARDED_URLS = 4;

const MARK = { watched: 1, open: 2, held: 4, novel: 8, hasBranches: 16 };

/** Puts a URL that was held back into the queue. Says whether it was still skipped as a trap. */
export type Release = (number: number) => boolean;
type Source = { taskId: number; url: string };

/** A server can answer a file's name with a page, or give one file under every path. Such a link is judged as a page's is. */
function isFile(url: string, fromUrl: string): boolean {
  if (fileKindOf(url) === null) return false;
  if (fileKindOf(fromUrl) === null) return true;
  return addressOf(url) !== addressOf(fromUrl) && !(fileKindOf(url) === fileKindOf(fromUrl) && isRepetitive(url));
}

function pageBefore(number: number, urls: UrlTable): number {
  const parent = urls.parent.get(number);
  return parent >= 0 && urls.outcome(parent) === 'redirect' ? pageBefore(parent, urls) : parent;
}

/**
 * Ends endless URL spaces by what their pages bring, since an honest series looks the same from its URLs. A URL that
 * its template's budget can't pay for is skipped as a trap until a novel page releases it, so all that happens follows
 * from the order of merges.
 */
export class TrapWatch {
  private readonly templates = new Templates();
  private readonly budgets = new Budgets();
  private readonly novelty = new Novelty();
  private readonly marks = new Column(Uint8Array);
  /** 0 for a URL that has none. */
  private readonly templateOf = new Column(Int32Array);
  private readonly linkHashes = new Column(Int32Array);
  /** The templates that may have gained room since the last `conclude`. */
  private changed: number[] = [];

  /** Whether the page's wording is needed: it has a template, or a page that has one led to it. */
  isWatched(number: number): boolean {
    return this.marks.has(number, MARK.watched);
  }

  /** Judges one of the site's URLs when the page or sitemap `from` offers it. */
  isTrap(number: number, url: string, from: Source, urls: UrlTable, year: number): boolean {
    const isWatched = this.isWatched(from.taskId);
    if (this.marks.has(number, MARK.held) && isWatched) return true;
    this.marks.set(number, 0);
    if (from.taskId < 0) return false;
    if (urls.outcome(from.taskId) === 'redirect') return this.followsRedirect(number, from.taskId);
    if (isFile(url, from.url)) {
      if (isWatched) this.marks.mark(number, MARK.watched);
      return false;
    }

    const fromTemplate = this.templateOf.get(from.taskId);
    const referrer = {
      number: from.taskId,
      url: from.url,
      parent: pageBefore(from.taskId, urls),
      isWatched,
      isStale: isWatched && !this.marks.has(from.taskId, MARK.novel),
      hasParentsLinks: this.hasParentsLinks(from.taskId, urls),
      isBranch: this.budgets.variable(fromTemplate) === 'tree' && this.budgets.hasHeld(fromTemplate),
    };
    const match = this.templates.of(number, url, referrer, urls, year);
    const template = match ? this.budgets.numberOf(match) : 0;
    if (template !== this.templateOf.get(number)) this.templateOf.set(number, template);
    if (template === 0 && fromTemplate === 0) return false;
    this.marks.mark(number, MARK.watched);
    if (match?.isCharged) this.marks.mark(from.taskId, MARK.hasBranches);
    const isElsewhere = fromTemplate !== 0 && (template !== fromTemplate || !match?.isCharged);
    if (isElsewhere && this.novelty.inLink(url, from.url)) this.reward(from.taskId, urls);
    if (!match?.isCharged) return false;
    const isAdmitted = this.budgets.admits(template, number);
    this.marks.mark(number, isAdmitted ? MARK.open : MARK.held);
    return !isAdmitted;
  }

  /** The page `from` is the first to link to this URL of another site. */
  sawOtherSite(url: string, from: Source, urls: UrlTable): void {
    if (this.templateOf.get(from.taskId) !== 0 && this.novelty.inLink(url, from.url)) this.reward(from.taskId, urls);
  }

  /** Call before the visit's links are offered. */
  sawVisit(number: number, visit: Visit, urls: UrlTable): void {
    const { url, page, outcome } = visit;
    if (page) this.linkHashes.set(number, page.linkHash);
    if (!this.isWatched(number)) return;

    const template = this.templateOf.get(number);
    const isNovel =
      page && visit.kind === 'html'
        ? this.novelty.inPage(url, page, this.budgets.variable(template)) && (template !== 0 || !looksLikeExport(url))
        : (outcome === 'ok' || (outcome === 'dead' && fileKindOf(url) !== null)) && this.novelty.inFile(visit);
    if (isNovel) this.reward(number, urls);
  }

  /** Call when a visit's links have been offered, or a URL will not be requested after all. */
  conclude(number: number, urls: UrlTable, release: Release): void {
    if (this.marks.has(number, MARK.open)) {
      const template = this.templateOf.get(number);
      this.unmark(number, MARK.open);
      if (this.budgets.variable(template) === 'tree' && this.isLeaf(number, urls)) this.reward(number, urls);
      // What did not answer has not shown that it is stale, and leads no further.
      this.budgets.close(template, urls.outcome(number) === 'ok' && !this.marks.has(number, MARK.novel));
      this.changed.push(template);
    }
    if (this.changed.length === 0) return;
    for (const template of this.changed) this.budgets.release(template, (held) => this.reopen(held, release));
    this.changed = [];
  }

  /** For a crawl that a limit has cut: a URL that only waited for its turn is no trap. */
  releaseUnjudged(release: Release): void {
    this.budgets.releaseUnjudged((held) => this.reopen(held, release));
  }

  private reopen(number: number, release: Release): boolean {
    if (!this.marks.has(number, MARK.held) || !release(number)) return false;
    this.unmark(number, MARK.held);
    this.marks.mark(number, MARK.open);
    return true;
  }

  /** The target of a redirect is judged in its place. */
  private followsRedirect(number: number, redirect: number): false {
    this.templates.inherit(number, redirect);
    this.marks.mark(number, this.marks.get(redirect) & (MARK.watched | MARK.open));
    this.templateOf.set(number, this.templateOf.get(redirect));
    this.unmark(redirect, MARK.open);
    return false;
  }

  private hasParentsLinks(number: number, urls: UrlTable): boolean {
    const hash = this.linkHashes.get(number);
    return hash !== 0 && hash === this.linkHashes.get(pageBefore(number, urls));
  }

  /** A loop has no leaves. */
  private isLeaf(number: number, urls: UrlTable): boolean {
    return (
      !this.marks.has(number, MARK.hasBranches) && !this.hasParentsLinks(number, urls) && isShallow(urls.url(number))
    );
  }

  /** A page is novel once, however much it brings. */
  private reward(number: number, urls: UrlTable): void {
    for (let url = number, count = 0; count < REWARDED_URLS && this.isWatched(url); count++) {
      const template = this.templateOf.get(url);
      if (template !== 0 && !this.marks.has(url, MARK.novel)) {
        this.budgets.reward(template);
        this.changed.push(template);
      }
      this.marks.mark(url, MARK.novel);
      url = urls.parent.get(url);
    }
  }

  private unmark(number: number, mark: number): void {
    this.marks.set(number, this.marks.get(number) & ~mark);
  }
}
