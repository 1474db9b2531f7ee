import type { Entry } from '../../model/entry.ts';
import type { Finding } from '../../model/finding.ts';
import type { CrawledUrls } from '../../model/finished-crawl.ts';
import { NO_URL } from '../../model/url-number.ts';
import { isProblem, type Rule } from '../../rules/rule.ts';
import { ruleOf } from '../../rules/rules.ts';
import { suspected } from '../../rules/suspected.ts';
import { Column } from '../../tables/column.ts';
import { FingerprintSet } from '../../tables/fingerprint-set.ts';

/** On fewer pages, an editor may as well have written it on each. */
const FEWEST_TEMPLATE_PAGES = 5;

/** Its findings call for an edit of the page that holds them. */
export const isForEditors = (rule: Rule): boolean => isProblem(rule) || rule === suspected;

/** A link such as `#main` has another URL on each page that holds it, and so has advice on the page itself. */
function faultKey({ type, url, page }: Finding, original = page): string {
  const own = [page, original].find((one) => url === one || url.startsWith(`${one}#`));
  return `${type} ${own === undefined ? url : url.slice(own.length)}`;
}

/** The same wherever a template has put the finding. */
export const templateKey = (finding: Finding): string => `${faultKey(finding)}\n${finding.text}`;

/** By a link's position: the other page of which it is in a quote. */
export function quotedPages({ taskId, links }: Entry, urls: CrawledUrls): Map<number, number> | undefined {
  const pages = links?.quotes?.map(
    ([position, source]) => [position, urls.end(links.targets[source] ?? NO_URL)] as const,
  );
  return pages && new Map(pages.filter(([, page]) => page !== NO_URL && page !== taskId));
}

/** Tells where a finding was written: on the page and not in its copies, a list or a feed, or else in the site's template. */
export class WrittenPlaces {
  hasFeeds = false;
  hasProblems = false;
  /** 1 for a page that has copies, or that another quotes. */
  readonly isRepeated = new Column(Uint8Array);
  /** The pages that are no copies, and those of them that may be indexed. */
  private pages = 0;
  private distinctPages = 0;
  private readonly onOriginals = new FingerprintSet();
  /** Without what the page quotes itself, or two pages could each leave a finding to the other. */
  private readonly inOwnText = new FingerprintSet();
  private readonly onPages = new FingerprintSet();
  private readonly alike = new FingerprintSet();
  private readonly pageCounts = new Column(Int32Array);
  /** Plus 1. */
  private readonly lastPages = new Column(Int32Array);

  /** Whether `read` could learn anything. */
  get isNeeded(): boolean {
    return this.hasFeeds || this.isRepeated.length > 0 || (this.hasProblems && this.pages >= FEWEST_TEMPLATE_PAGES);
  }

  /** Takes each live page, before any finding. `original` is the page that it copies, or `NO_URL`. */
  addPage(original: number, isNoindex: boolean): void {
    if (original !== NO_URL) {
      this.isRepeated.set(original, 1);
      return;
    }
    this.pages++;
    if (!isNoindex) this.distinctPages++;
  }

  /** Takes each finding on a page, before any is asked about. */
  read(finding: Finding, { taskId, page }: Entry, isCopy: boolean, isQuoted: boolean): void {
    if (this.hasFeeds) this.onPages.add(`${finding.type} ${finding.url}`);
    if (this.isRepeated.get(taskId) === 1) this.onOriginals.add(faultKey(finding), taskId);
    if (isQuoted) return;
    if (this.isRepeated.get(taskId) === 1) this.inOwnText.add(`${finding.type} ${finding.url}`, taskId);
    if (isCopy || (page?.isNoindex && this.countsOnlyDistinct) || !isForEditors(ruleOf(finding.type))) return;
    const key = this.alike.add(templateKey(finding));
    if (this.lastPages.get(key) !== taskId + 1) this.pageCounts.add(key, 1);
    this.lastPages.set(key, taskId + 1);
  }

  isOnPage({ type, url }: Finding): boolean {
    return this.onPages.find(`${type} ${url}`) >= 0;
  }

  isWrittenOn(page: number, { type, url }: Finding): boolean {
    return this.inOwnText.find(`${type} ${url}`, page) >= 0;
  }

  /** For a finding on a copy: whether the original has it, or an earlier copy. */
  isOnOriginal(finding: Finding, original: number, url: string): boolean {
    // The original may link to a fragment of this very copy.
    const isAsWritten = this.onOriginals.find(`${finding.type} ${finding.url}`, original) >= 0;
    return isAsWritten || this.onOriginals.repeats(faultKey(finding, url), original);
  }

  isInTemplate(finding: Finding): boolean {
    const count = this.alike.size === 0 ? 0 : this.pageCounts.get(this.alike.find(templateKey(finding)));
    return this.areMost(count);
  }

  /** Whether so many pages are enough for a template. */
  areMost(count: number): boolean {
    return count >= FEWEST_TEMPLATE_PAGES && 2 * count >= (this.countsOnlyDistinct ? this.distinctPages : this.pages);
  }

  /** A staging site has a template too, though none of its pages may be indexed. */
  private get countsOnlyDistinct(): boolean {
    return this.distinctPages >= FEWEST_TEMPLATE_PAGES;
  }
}
