import type { CrawledUrls } from '../../model/finished-crawl.ts';
import { NO_URL } from '../../model/url-number.ts';
import { Column } from '../../tables/column.ts';
import { FingerprintSet } from '../../tables/fingerprint-set.ts';
import { TextColumn } from '../../tables/text-column.ts';
import { anchorSpellings, needsAnchor } from '../../url/fragment.ts';
import { Landings } from './landings.ts';
import { nearMissFinder } from './near-miss.ts';

const MOST_FIXES = 100_000;
/** Looking for typos compares each missing name with each anchor of its page. */
const MOST_COMPARISONS = 200_000;

/** Holds the fragments that links ask of each page, not the pages' anchors, which are far more. */
export class FragmentCheck {
  readonly landings = new Landings();
  private readonly wanted = new FingerprintSet();
  private readonly texts = new TextColumn();
  /** A list for each page, threaded through the fragments' numbers plus 1. */
  private readonly firstOfPage = new Column(Int32Array);
  private readonly nextOfPage = new Column(Int32Array);
  private readonly broken = new Column(Uint8Array);
  private readonly lacking = new Column(Uint8Array);
  private fixes = new Map<number, string>();

  get isEmpty(): boolean {
    return this.wanted.size === 0;
  }

  want(page: number, fragment: string): void {
    if (this.wanted.repeats(fragment, page)) return;
    this.texts.push(fragment);
    this.nextOfPage.push(this.firstOfPage.get(page));
    this.firstOfPage.set(page, this.wanted.size);
  }

  /** Asks for a URL's fragments where its links land. Call after every link has been through `want`. */
  passOn(urls: CrawledUrls, target: number): void {
    if (!this.mayHaveFragment(urls, target)) return;
    for (const { page, fragment } of this.landings.of(urls, target)) {
      if (fragment !== null) {
        if (needsAnchor(fragment)) this.want(page, fragment);
      } else if (page !== target) {
        for (const index of this.wantedOf(target)) this.want(page, this.texts.get(index));
      }
    }
  }

  /** Call after every URL has been through `passOn`. */
  check(page: number, anchorLines: string): void {
    if (this.firstOfPage.get(page) === 0) return;
    const anchors = new Set(anchorLines.split('\n'));
    const isThere = (index: number): boolean =>
      anchorSpellings(this.texts.get(index)).some((name) => anchors.has(name));
    const missing = [...this.wantedOf(page)].filter((index) => !isThere(index));
    if (missing.length === 0) return;

    this.lacking.set(page, 1);
    const nearMiss = nearMissFinder(anchors, missing.length * anchors.size <= MOST_COMPARISONS);
    for (const index of missing) {
      this.broken.set(index, 1);
      const fix = nearMiss(anchorSpellings(this.texts.get(index)).at(-1) ?? '');
      if (fix !== null && this.fixes.size < MOST_FIXES) this.fixes.set(index, fix);
    }
  }

  /** Whether a link to `target` may have a broken fragment. */
  lacksAny(urls: CrawledUrls, target: number): boolean {
    if (!this.mayHaveFragment(urls, target)) return false;
    return this.landings.of(urls, target).some(({ page }) => this.lacking.get(page) === 1);
  }

  /** `null` if the fragment is fine; otherwise the name to report, and the URL that was probably meant, if any. */
  fault(urls: CrawledUrls, target: number, written: string): { name: string; fix: string | null } | null {
    const landings = this.landings.of(urls, target);
    const indexes = landings.map(({ page, fragment }) => this.wanted.find(fragment ?? written, page));
    const [first] = landings;
    const name = written || first?.fragment;
    if (!first || !name || indexes.some((index) => this.broken.get(index) === 0)) return null;
    const nearest = this.fixes.get(indexes[0] ?? -1);
    // No fragment on the link helps where it is replaced on the way.
    const url = urls.url(first.fragment === null ? target : first.page);
    return { name, fix: nearest ? Object.assign(new URL(url), { hash: `#${nearest}` }).href : null };
  }

  /** A redirect can give one to a link that has none. */
  private mayHaveFragment(urls: CrawledUrls, target: number): boolean {
    return this.firstOfPage.get(target) !== 0 || urls.redirectsTo(target) !== NO_URL;
  }

  private *wantedOf(page: number): Generator<number> {
    for (let index = this.firstOfPage.get(page) - 1; index >= 0; index = this.nextOfPage.get(index) - 1) yield index;
  }
}
