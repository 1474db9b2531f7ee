import type { PageFacts, Visit } from '../../model/visit.ts';
import { Column } from '../../tables/column.ts';
import { FingerprintSet } from '../../tables/fingerprint-set.ts';
import { RecentSet } from '../../tables/recent-set.ts';
import { excessRepeats, fileKindOf, fileParameterOf, looksLikeExport, maskDigits } from '../../url/url-shapes.ts';
import type { UrlTable } from '../url-table.ts';
import { Families } from './families.ts';
import { Kinship, type Referrer } from './kinship.ts';
import { isShallow, News } from './news.ts';

/** How many pages in a row may bring nothing but the next number of their series. */
const LONGEST_BARREN_SERIES = 10_000;
/** News counts for the families of this many URLs on the way to it: a file, its day, its month and its year. */
const CREDITED_URLS = 4;
const MOST_ANCESTORS = 8;

const MARK = { watched: 1, lead: 2, extension: 4, open: 8, held: 16, barren: 32, hasKin: 64, page: 128 };

/** Puts a URL that was held back into the queue. Says whether it was still skipped as a trap. */
export type Release = (number: number) => boolean;

/**
 * Spots endless URL spaces by what their pages bring, since an honest series looks the same from its URLs. A URL that
 * its family holds back is skipped as a trap until news releases it, so all that happens follows from the order of merges.
 */
export class TrapWatch {
  private readonly families = new Families();
  private readonly kinship = new Kinship();
  private readonly news = new News();
  private readonly marks = new Column(Uint8Array);
  private readonly familyOf = new Column(Int32Array);
  private readonly linkHashes = new Column(Int32Array);
  private readonly seenShapes = new FingerprintSet();
  /** How many pages in a row had no new words and no new kind of link. */
  private readonly barrenRuns = new Column(Int32Array);
  /** Parameters that name a file and were answered with a page about it, as in a wiki's `?image=logo.png`. */
  private readonly pageParameters = new RecentSet();
  /** The families that may have gained room since the last `release`. */
  private stirred: number[] = [];

  /** Whether the page's wording is needed. */
  isWatched(number: number): boolean {
    return this.has(number, MARK.watched);
  }

  /** Judges one of the site's URLs when the page or sitemap `from` offers it. */
  isTrap(number: number, url: string, from: { taskId: number; url: string }, urls: UrlTable, year: number): boolean {
    const isWatched = this.isWatched(from.taskId);
    if (this.has(number, MARK.held) && isWatched) return true;
    this.marks.set(number, 0);
    if (from.taskId < 0) return false;
    const isRedirect = urls.outcome(from.taskId) === 'redirect';
    if (isRedirect && this.standsIn(number, from.taskId)) return false;
    if (this.endsSeries(url, from.taskId, from.url)) return true;

    if (this.isFile(url, from)) {
      if (isWatched) this.mark(number, MARK.watched);
      const holder = urls.kind(from.taskId);
      // A server that gives one file under every path makes a loop of a relative link in it.
      if (holder === 'css') return url.endsWith('.css') && excessRepeats(url) > 0;
      return holder !== 'html' && holder === fileKindOf(url) && !isShallow(url);
    }

    const referrer = this.referrer(from.taskId, from.url, urls);
    const { family = 0, isGated, isLead, isExtension } = this.kinship.of(url, referrer, this.families, year);
    if (isExtension) this.mark(number, MARK.extension);
    if (isLead && isWatched) this.mark(number, MARK.lead);
    if (family !== 0 || referrer.family !== 0) this.mark(number, MARK.watched);
    if (family !== this.familyOf.get(number)) this.familyOf.set(number, family);
    if (family === 0) return false;
    this.mark(from.taskId, MARK.hasKin);
    if (!isGated) return false;
    const isAdmitted = this.families.admits(family, number);
    this.mark(number, isAdmitted ? MARK.open : MARK.held);
    return !isAdmitted;
  }

  /** The page `from` is the first to link to this URL of another site. */
  sawOtherSite(url: string, from: { taskId: number; url: string }, urls: UrlTable): void {
    if (this.familyOf.get(from.taskId) !== 0 && this.news.inOtherSite(url, from.url)) this.credit(from.taskId, urls);
  }

  /** Call before the visit's links are offered. */
  sawVisit(number: number, visit: Visit, urls: UrlTable): void {
    const { url, page, outcome } = visit;
    const parent = urls.parent.get(number);
    const hasNewShape = page !== undefined && this.sawPage(number, parent, page);
    const parameter = visit.kind === 'html' ? fileParameterOf(url) : null;
    if (parameter !== null) this.pageParameters.isNew(parameter);
    if (visit.redirectsTo !== null) {
      // A redirect stands in for the page that linked to it.
      for (const column of [this.linkHashes, this.barrenRuns]) {
        if (column.get(parent) !== 0) column.set(number, column.get(parent));
      }
    }
    if (!this.isWatched(number) || outcome === 'skipped') return;

    let isNews = this.has(number, MARK.lead);
    if (page && visit.kind === 'html') {
      const kind = this.families.kind(this.familyOf.get(number) || this.familyOf.get(parent));
      const saysMore = page.wording ? this.news.inPage(url, page.wording, kind) : hasNewShape;
      const isExport = this.familyOf.get(number) === 0 && looksLikeExport(url);
      isNews ||= saysMore && !isExport;
      if (!isNews) this.mark(number, MARK.barren);
    } else if (outcome === 'ok' || (outcome === 'dead' && fileKindOf(url) !== null)) {
      isNews = this.news.inFile(visit);
    }
    if (isNews) this.credit(number, urls);
  }

  /** Call when a visit's links have been offered, or a URL will not be requested after all. */
  conclude(number: number, urls: UrlTable, release: Release): void {
    const family = this.familyOf.get(number);
    if (this.has(number, MARK.open)) {
      this.unmark(number, MARK.open);
      // A loop has no leaves.
      const isLeaf = this.families.kind(family) === 'tree' && this.isLeaf(number, urls);
      if (isLeaf) this.families.credit(family);
      this.families.close(family, !isLeaf && this.has(number, MARK.barren));
      this.stirred.push(family);
    }
    if (this.stirred.length === 0) return;
    for (const stirred of this.stirred) this.families.release(stirred, (held) => this.reopen(held, release));
    this.stirred = [];
  }

  /** For a crawl that a limit has cut: a URL that only waited for its turn is no trap. */
  releaseUnjudged(release: Release): void {
    this.families.releaseUnjudged((held) => this.reopen(held, release));
  }

  private isFile(url: string, from: { taskId: number; url: string }): boolean {
    if (fileKindOf(url) === null || this.pageParameters.has(fileParameterOf(url) ?? '')) return false;
    // A server that answers files' names with pages can loop through them.
    return !(this.has(from.taskId, MARK.page) && fileKindOf(from.url) !== null && excessRepeats(url) > 0);
  }

  private reopen(number: number, release: Release): boolean {
    if (!this.has(number, MARK.held) || !release(number)) return false;
    this.unmark(number, MARK.held);
    this.mark(number, MARK.open);
    return true;
  }

  private isLeaf(number: number, urls: UrlTable): boolean {
    const outcome = urls.outcome(number);
    const differs = this.linkHashes.get(number) !== this.linkHashes.get(urls.parent.get(number));
    const endsHere = outcome === 'dead' || (outcome === 'ok' && differs && !this.has(number, MARK.hasKin));
    return endsHere && isShallow(urls.url(number));
  }

  /** Says whether the page's text, less its digits, is new. */
  private sawPage(number: number, parent: number, page: PageFacts): boolean {
    this.mark(number, MARK.page);
    this.linkHashes.set(number, page.linkHash);
    if (!this.seenShapes.repeats('', page.shapeHash)) return true;
    this.barrenRuns.set(number, Math.min(LONGEST_BARREN_SERIES, this.barrenRuns.get(parent) + 1));
    return false;
  }

  private endsSeries(url: string, from: number, fromUrl: string): boolean {
    const run = this.barrenRuns.get(from);
    if (run === 0) return false;
    if (maskDigits(url) === maskDigits(fromUrl)) return run >= LONGEST_BARREN_SERIES && fileKindOf(url) === null;
    if (!looksLikeExport(url)) this.barrenRuns.set(from, 0);
    return false;
  }

  /** The target of a watched redirect is judged in its place. */
  private standsIn(number: number, redirect: number): boolean {
    this.mark(number, this.marks.get(redirect) & MARK.extension);
    if (!this.isWatched(redirect)) return false;
    this.mark(number, this.marks.get(redirect) & (MARK.watched | MARK.open));
    this.familyOf.set(number, this.familyOf.get(redirect));
    this.unmark(redirect, MARK.open);
    return true;
  }

  private credit(number: number, urls: UrlTable): void {
    const credited = new Set([0]);
    for (let url = number, count = 0; count < CREDITED_URLS && this.isWatched(url); count++) {
      const family = this.familyOf.get(url);
      // Every page of a session leads to others, so only a page that needs the credit gets it.
      const isSated = count > 0 && this.families.kind(family) === 'token' && !this.has(url, MARK.barren);
      if (!credited.has(family) && !isSated) {
        credited.add(family);
        this.families.credit(family);
        this.stirred.push(family);
      }
      url = urls.parent.get(url);
    }
  }

  private referrer(number: number, url: string, urls: UrlTable): Referrer {
    const ancestors = (): number[] => {
      const pages: number[] = [];
      for (let page = number; this.has(page, MARK.extension) && pages.length < MOST_ANCESTORS; ) {
        page = urls.parent.get(page);
        pages.push(page);
      }
      return pages;
    };
    return {
      number,
      url,
      family: this.familyOf.get(number),
      isWatched: this.isWatched(number),
      isBarren: this.has(number, MARK.barren),
      echoes: this.linkHashes.get(number) === this.linkHashes.get(urls.parent.get(number)),
      ancestors,
    };
  }

  private has(number: number, mark: number): boolean {
    return (this.marks.get(number) & mark) !== 0;
  }

  private mark(number: number, mark: number): void {
    this.marks.set(number, this.marks.get(number) | mark);
  }

  private unmark(number: number, mark: number): void {
    this.marks.set(number, this.marks.get(number) & ~mark);
  }
}
