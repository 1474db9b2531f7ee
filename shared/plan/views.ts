import { unescape as percentDecode } from 'node:querystring';
import { toLinkList } from '../model/link-list.ts';
import { NO_URL } from '../model/url-number.ts';
import { type PageFacts, unanswered, type Visit } from '../model/visit.ts';
import { Column } from '../tables/column.ts';
import { FingerprintSet, hash32 } from '../tables/fingerprint-set.ts';
import { isLogInUrl } from '../url/log-in-url.ts';
import { isHomeUrl } from '../url/page-name.ts';
import { softwareOf } from '../url/software.ts';
import { originOf, pathOf, targetOf } from '../url/url-parts.ts';
import { addressOf } from '../url/url-shapes.ts';
import { type ViewName, viewNameOf } from '../url/view-urls.ts';
import { SAID, type UrlTable } from './url-table.ts';

/** So many URLs of a kind are read before the rest are left out. */
const SAMPLES = 4;

/** A page whose links are being offered. */
export interface LinkingPage {
  url: string;
  facts: PageFacts;
  /** By the program that made the page: `true` for a view, and for what is read once a name that all its URLs share. */
  knows?(url: string): boolean | string;
}

/** `links` has the page's URLs, one a line. */
export function linkingPage(url: string, facts: PageFacts, links: string): LinkingPage {
  const software = facts.software === undefined ? undefined : softwareOf(facts.software);
  if (!software) return { url, facts };
  const found = software.landmark?.exec(links)?.[1];
  const landmark = found && percentDecode(found);
  const [views, once] = [software.views(landmark), software.once?.(landmark)];
  const knows = (link: string): boolean | string => {
    const target = percentDecode(targetOf(link));
    const name = once?.exec(target)?.[0];
    return name ? `${originOf(link)} ${landmark} ${name}` : views.test(target);
  };
  return { url, facts, knows };
}

/** A history or an old revision that was read counts as any page does, and leads nowhere. A way to a log-in is no page. */
export function keptOfTool(visit: Visit): Visit {
  if (!visit.page || visit.page.sign === 'log-in') return unanswered(visit.url, 'view');
  return { ...visit, links: toLinkList([]), findings: [] };
}

/**
 * Tells a site's views from its content. A URL's name only makes it a suspect. A few of each kind are read, while the
 * others are held back as views. If one of those few does not show itself to be a view, all of its kind are read.
 */
export class Views {
  private readonly readOnce = new FingerprintSet();
  private readonly kinds = new FingerprintSet();
  private readonly samples = new Column(Int32Array);
  /** By kind, for as long as all its samples are views. */
  private readonly held = new Map<number, number[]>();
  private readonly isDisproved = new Column(Uint8Array);
  // By suspect: its kind plus 1, and what the page that links to it says.
  private readonly kindOf = new Column(Int32Array);
  private readonly titles = new Column(Int32Array);
  private readonly shapes = new Column(Int32Array);
  /** Where all pages say `noindex`, as on a staging site, it says nothing of one. */
  private hasIndexedPage = false;

  /** Whether the page's program is known to have a view there. */
  isKnown(number: number, url: string, from: LinkingPage, urls: UrlTable): boolean {
    const known = from.knows?.(url) ?? false;
    if (typeof known === 'string') urls.said.mark(number, SAID.generated);
    return typeof known === 'string' ? this.readOnce.repeats(known) : known;
  }

  /** Whether a link is held back, since enough of its kind are being read. */
  holds(number: number, url: string, from: LinkingPage, urls: UrlTable): boolean {
    this.hasIndexedPage ||= !from.facts.isNoindex;
    const name = viewNameOf(url);
    const key = name && kindKey(url, name, from, urls);
    if (!key) return false;
    const kind = this.kinds.add(key);
    const isNew = this.kindOf.get(number) !== kind + 1;
    this.kindOf.set(number, kind + 1);
    this.titles.set(number, hash32(from.facts.title) | 0);
    this.shapes.set(number, from.facts.shapeHash | 0);
    if (this.isDisproved.get(kind) === 1 || this.samples.get(kind) < SAMPLES) return false;
    const held = this.held.get(kind) ?? [];
    this.held.set(kind, held);
    if (isNew || urls.reason(number) !== 'view') held.push(number);
    return true;
  }

  isSuspect(number: number): boolean {
    return this.kindOf.get(number) > 0;
  }

  /** Call when a URL is queued. */
  count(number: number): void {
    if (this.isSuspect(number)) this.samples.add(this.kindOf.get(number) - 1, 1);
  }

  /** Whether a suspect has shown itself to be a history, an old revision or a form. */
  isTool(number: number, { url, page, redirectsTo }: Visit, urls: UrlTable, isLoggedIn: boolean): boolean {
    const name = this.isSuspect(number) ? viewNameOf(url) : null;
    if (!name || name.type === 'order') return false;
    // In a logged-in crawl a log-in form is evidence.
    if (redirectsTo ? isLogInUrl(redirectsTo) : page?.sign === 'log-in') return !isLoggedIn;
    if (!page || page.namesItself) return false;
    if (name.isAmbiguous) return this.isSetApart(page) && page.isNofollow === true;
    if (this.isSetApart(page) || page.canonical === name.subject) return true;
    // Many sites name their home page as canonical on every page, by mistake.
    return page.canonical === urls.url(urls.parent.get(number)) && !isHomeUrl(page.canonical);
  }

  /**
   * For a sort order: the page of which it is one, and whether it shows so clearly enough to speak for its kind.
   * That takes two of three signs: that page's title, its words, and a tag.
   */
  orderOf(number: number, { url, page }: Visit, urls: UrlTable): { original: number; isSure: boolean } | null {
    const name = this.isSuspect(number) ? viewNameOf(url) : null;
    if (name?.type !== 'order' || !page || page.namesItself) return null;
    const hasTitle = (hash32(page.title) | 0) === this.titles.get(number);
    const hasWords = (page.shapeHash | 0) === this.shapes.get(number);
    const hasTag = page.canonical === name.subject || this.isSetApart(page);
    const isSure = [hasTitle, hasWords, hasTag].filter(Boolean).length >= 2;
    return isSure || hasTitle ? { original: urls.end(urls.find(name.subject)), isSure } : null;
  }

  /** A suspect is no view, or will not be read. Gives the URLs that were held on its account. */
  disprove(number: number): number[] {
    if (!this.isSuspect(number)) return [];
    const kind = this.kindOf.get(number) - 1;
    const held = this.held.get(kind) ?? [];
    this.isDisproved.set(kind, 1);
    this.held.delete(kind);
    return held;
  }

  private isSetApart({ isNoindex }: PageFacts): boolean {
    return isNoindex === true && this.hasIndexedPage;
  }
}

/** `null` if the link is no suspect after all. */
function kindKey(url: string, name: ViewName, from: LinkingPage, urls: UrlTable): string | null {
  const { type, subject, shape } = name;
  // In a section that says `noindex` throughout, only the name would be left to go by.
  if (name.isAmbiguous && from.facts.isNoindex) return null;
  if (type === 'path') return from.url.replace(/\/$/, '') === subject ? shape : null;
  const original = urls.find(subject);
  const hasOriginal = subject !== url && original !== NO_URL && urls.outcome(original) !== 'skipped';
  if (type === 'tool') return hasOriginal ? shape : `${shape} ${pathOf(url)}`;
  // A list that is only linked in some order has no other address.
  return hasOriginal && addressOf(from.url) === addressOf(url) ? shape : null;
}
