import { Column } from '../../tables/column.ts';
import { hash32 } from '../../tables/fingerprint-set.ts';
import { RecentSet } from '../../tables/recent-set.ts';
import { originOf, pathOf, queryOf } from '../../url/url-parts.ts';
import * as shapes from '../../url/url-shapes.ts';
import type { UrlTable } from '../url-table.ts';
import type { Template } from './budgets.ts';

/** Numbered pages are the bulk of ordinary sites, so they are left alone until this many have led one to the next. */
const LONGEST_FREE_CHAIN = 20;
/** A parameter is a session by its name and a value of this length, or once stale pages have renewed it in so many links. */
const SESSION = { idLength: 16, signs: 10 };
/** `?shelf=3&item=45` has room for few combinations, however alike its pages are. */
const FEW_NUMBERS = /^\?(\w+)=\d+(?:&(?!\1=)\w+=\d+)?$/;

/** The page that holds a link. */
export interface Referrer {
  number: number;
  url: string;
  /** The page that led to it, past any redirect. */
  parent: number;
  isWatched: boolean;
  /** It is watched, and has brought nothing new. */
  isStale: boolean;
  /** It has that page's links, as written. */
  hasParentsLinks: boolean;
  /** It is in a tree that has shown itself to be more than a single chain. */
  isBranch: boolean;
}

export interface Match extends Template {
  /** The URL is only more of the same, so the template's budget pays for it. */
  isCharged: boolean;
}

const levelOf = (url: string): number => pathOf(url).split('/').length;
const sectionOf = (url: string): string => originOf(url) + pathOf(url).split('/', 2)[1];

/** The terms of `terms` that are left when each of `others` has taken one away. */
function without(terms: string[], others: string[]): string[] {
  const left = [...terms];
  for (const term of others) if (left.includes(term)) left.splice(left.indexOf(term), 1);
  return left;
}

const isExtension = (terms: string[], others: string[]): boolean =>
  terms.length > others.length && without(others, terms).length === 0;

/** A cheap test that every extension passes: it is longer, and has the page's last name. */
function mayExtend(address: string, fromAddress: string): boolean {
  const lastName = fromAddress.slice(fromAddress.lastIndexOf('/', fromAddress.length - 2) + 1).split(/\W/, 1)[0];
  return address.length > fromAddress.length && address.includes(lastName as string);
}

/** The terms of the path. A day is no step from its month. */
const stepsIn = (url: string): string[] =>
  shapes.termsOf(shapes.addressOf(url)).filter((term) => !(/\d$/.test(term) && shapes.isDateLike(url)));

/** A URL without the numbers that the step to it changed. A pager of ten links makes ten chains, which are one series. */
export function seriesOf(url: string, before: string): string {
  const numbers = shapes.maskTokens(before).match(/\d+/g) ?? [];
  return url.replace(/\d+/g, (digits) => (digits === numbers.shift() ? digits : '#'));
}

/** Each view of a calendar has a budget, and a smaller one for the years to come. */
function byDate(url: string, from: Referrer, thisYear: number): Match | null {
  const viewOf = (dated: string): string => shapes.maskDates(shapes.addressOf(shapes.maskTokens(dated)));
  if (!from.isWatched && viewOf(url) !== viewOf(from.url)) return null;
  const variable = (shapes.yearIn(url) ?? 0) > thisYear ? 'combination' : 'position';
  return { variable, key: viewOf(url), isCharged: from.isWatched };
}

/**
 * Finds the template of a link that a program could make without end from the URL of its page. Most links have none.
 * A URL alone proves nothing, so a template only says whose pages share a budget.
 */
export class Templates {
  private readonly seen = new RecentSet();
  private readonly sessionSigns = new Map<string, number>();
  /** The terms that each page's links add to its path. */
  private readonly steps = new RecentSet();
  /** For a URL that is made of repeated steps: the page where they began, plus 1. */
  private readonly roots = new Column(Int32Array);
  /** Hashes of the URLs without their digits. */
  private readonly patterns = new Column(Int32Array);
  /** For a URL that others of its pattern led to: how many did and, in a long chain, a hash of its series. */
  private readonly chainLengths = new Column(Uint8Array);
  private readonly series = new Column(Int32Array);

  of(number: number, url: string, from: Referrer, urls: UrlTable, thisYear: number): Match | null {
    if (!from.isBranch && shapes.isRepetitive(url)) {
      return { variable: 'repetition', key: sectionOf(url), isCharged: from.isWatched };
    }
    const masked = shapes.maskTokens(url);
    const isDated = shapes.isDateLike(url) && shapes.isDateLike(from.url);
    const hasToken = masked !== url && !isDated;
    const isCopy = hasToken && !this.seen.isNew(masked);
    const token = hasToken ? this.byToken(url, masked, from, isCopy) : null;
    if (token?.isCharged) return token;

    const chain = this.extendChain(number, masked, from, urls);
    const match =
      this.bySteps(number, masked, from, urls) ??
      (isDated ? byDate(url, from, thisYear) : this.byCombination(masked, from, chain > 0));
    if (match?.isCharged) return match;
    if (chain <= LONGEST_FREE_CHAIN || isCopy) return match ?? token;
    return { variable: 'number', key: `${this.series.get(number)}`, isCharged: true };
  }

  /** The target of a redirect takes its place. */
  inherit(number: number, redirect: number): void {
    const columns = [this.roots, this.patterns, this.chainLengths, this.series];
    for (const column of columns) column.set(number, column.get(redirect));
  }

  /** A token may be an item's id, so a URL pays for a second one only after a sign that it is a session's. */
  private byToken(url: string, masked: string, from: Referrer, isCopy: boolean): Match {
    const variable = shapes.hasCursor(masked) ? 'position' : 'token';
    const fromMasked = shapes.maskTokens(from.url);
    if (!isCopy || fromMasked === from.url) return { variable, key: masked, isCharged: false };
    if (shapes.sessionIdIn(url).length >= SESSION.idLength) return { variable, key: originOf(url), isCharged: true };
    const parameters = `${originOf(url)} ${masked.match(/\w*.\*/g)}`;
    const signs = this.sessionSigns.get(parameters) ?? 0;
    if (from.isStale && masked !== fromMasked) this.sessionSigns.set(parameters, signs + 1);
    return { variable, key: masked, isCharged: from.isStale || signs >= SESSION.signs };
  }

  /** A page of another pattern may stand between two of a chain. */
  private extendChain(number: number, url: string, from: Referrer, urls: UrlTable): number {
    const pattern = hash32(shapes.maskDigits(url)) | 0;
    this.patterns.set(number, pattern);
    const before = this.patterns.get(from.number) === pattern ? from.number : from.parent;
    if (this.patterns.get(before) !== pattern) return 0;
    const length = Math.min(LONGEST_FREE_CHAIN, this.chainLengths.get(before)) + 1;
    this.chainLengths.set(number, length);
    if (length > LONGEST_FREE_CHAIN)
      this.series.set(number, this.series.get(before) || hash32(seriesOf(url, urls.url(before))) | 1);
    return length;
  }

  /** Trees, loops of relative links and filters in a path offer the same steps level after level. */
  private bySteps(number: number, url: string, from: Referrer, urls: UrlTable): Match | null {
    // Two versions of a manual have the same links too, but side by side.
    const isDescent = from.hasParentsLinks && levelOf(from.url) > levelOf(urls.url(from.parent));
    const isTree = isDescent && shapes.addressOf(url) !== shapes.addressOf(from.url);
    if (!isTree && !this.repeatsStep(url, from, urls)) return null;
    this.roots.set(number, this.roots.get(from.number) || from.parent + 1);
    return { variable: isTree ? 'tree' : 'combination', key: `${this.roots.get(number)}`, isCharged: from.isWatched };
  }

  /** Whether the link adds to its page's path what a page on the way to it offered too. */
  private repeatsStep(url: string, from: Referrer, urls: UrlTable): boolean {
    const root = this.roots.get(from.number) - 1;
    if (root < 0 && !mayExtend(shapes.addressOf(url), shapes.addressOf(from.url))) return false;
    const [terms, fromTerms] = [stepsIn(url), stepsIn(from.url)];
    const added = without(terms, fromTerms);
    const wasOffered = (page: number): boolean => page >= 0 && added.every((term) => this.steps.has(term, page));
    if (wasOffered(root)) return true;
    if (!isExtension(terms, fromTerms)) return false;
    const isRepeated = wasOffered(from.parent) && isExtension(fromTerms, stepsIn(urls.url(from.parent)));
    for (const term of added) this.steps.isNew(term, isRepeated && root >= 0 ? root : from.number);
    return isRepeated;
  }

  /** A value that was not seen before may name a page of its own. Known ones in another mix are more of the same. */
  private byCombination(url: string, from: Referrer, isInChain: boolean): Match | null {
    const [address, query] = [shapes.addressOf(url), queryOf(url)];
    if (isInChain && FEW_NUMBERS.test(query)) return null;
    const hasChoice = /[^?&*](?:&|$)/.test(query) && (from.isWatched || address === shapes.addressOf(from.url));
    if (!hasChoice && !shapes.looksLikeFilter(url)) return null;
    const key = hasChoice ? address : sectionOf(url);
    const newTerms = shapes.termsOf(url).filter((term) => this.seen.isNew(`${key} ${term}`));
    return { variable: 'combination', key, isCharged: from.isWatched && newTerms.length === 0 };
  }
}
