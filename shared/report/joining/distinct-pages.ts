import { NO_URL } from '../../model/url-number.ts';
import type { PageFacts } from '../../model/visit.ts';
import { Column } from '../../tables/column.ts';
import { FingerprintSet } from '../../tables/fingerprint-set.ts';

const MARK = { noindex: 1, named: 2, walked: 4, settled: 8 };

/**
 * Which pages stand for others. Call `read`, `followCanonical` and `offer` in that order, each for all pages. Ties go to
 * the lower number, and Plan's numbers do not depend on when answers arrive.
 */
export class DistinctPages {
  private hashes = new FingerprintSet();
  private readonly marks = new Column(Uint8Array);
  // These three hold numbers plus 1, so that an unset cell is none.
  private readonly canonicals = new Column(Int32Array);
  private readonly contents = new Column(Int32Array);
  /** For each content, the page that counts. */
  private readonly originals = new Column(Int32Array);

  /** `canonical` is the page that it names, or `NO_URL`. */
  read(page: number, { contentHash, isNoindex }: PageFacts, canonical: number): void {
    this.contents.set(page, this.hashes.add(contentHash) + 1);
    if (isNoindex) this.marks.mark(page, MARK.noindex);
    if (canonical !== NO_URL && canonical !== page) this.canonicals.set(page, canonical + 1);
  }

  /** Points every page on a chain of canonical links at the chain's end. A cycle ends at its best page. */
  followCanonical(first: number, isLive: (page: number) => boolean): void {
    // No page is read any more, and a million hashes take 20 MB.
    if (this.hashes.size > 0) this.hashes = new FingerprintSet();
    const chain: number[] = [];
    let end = first;
    while (this.canonicalOf(end) !== NO_URL && !this.marks.has(end, MARK.walked) && isLive(this.canonicalOf(end))) {
      this.marks.mark(end, MARK.walked);
      chain.push(end);
      end = this.canonicalOf(end);
    }
    if (this.marks.has(end, MARK.settled)) end = this.canonicalOf(end);
    else if (this.marks.has(end, MARK.walked) && this.canonicalOf(end) !== NO_URL)
      end = chain.slice(chain.indexOf(end)).reduce((best, page) => this.better(best, page));
    if (this.canonicalOf(end) !== NO_URL) this.canonicals.set(end, 0);
    for (const page of chain.filter((page) => page !== end)) {
      this.canonicals.set(page, end + 1);
      this.marks.mark(page, MARK.settled);
      this.marks.mark(end, MARK.named);
    }
  }

  /** Lets a page compete with its copies. */
  offer(page: number): void {
    const content = this.contents.get(page);
    if (content === 0 || this.canonicalOf(page) !== NO_URL) return;
    const best = this.originals.get(content) - 1;
    this.originals.set(content, (best === NO_URL ? page : this.better(best, page)) + 1);
  }

  /** The page that stands for this one, or `NO_URL`. */
  sameAs(page: number): number {
    const end = this.canonicalOf(page) === NO_URL ? page : this.canonicalOf(page);
    const original = this.contents.get(end) === 0 ? end : this.originals.get(this.contents.get(end)) - 1;
    return original === page ? NO_URL : original;
  }

  isNoindex(page: number): boolean {
    return this.marks.has(page, MARK.noindex);
  }

  /** One that may be indexed, then one that another names as canonical, then the earlier. */
  private better(a: number, b: number): number {
    const rank = (page: number): number => (this.isNoindex(page) ? 0 : 2) + Number(this.marks.has(page, MARK.named));
    return (rank(a) - rank(b) || b - a) > 0 ? a : b;
  }

  private canonicalOf(page: number): number {
    return this.canonicals.get(page) - 1;
  }
}
