import { type Profile, SKETCH_SIZE } from './profile.ts';

/** A page's number fills the 23 bits of a double that a shingle leaves. */
const PAGES = 2 ** 23;
/** A shingle that more pages of the new site have leads to none of them. */
export const MOST_SHARERS = 40;
const MOST_CANDIDATES = 12;
/** Fewer samples than this are chance. */
const FEWEST_SAMPLES = 3;

/** How far two pages say the same. Shares run from 0 to 1. */
export interface Overlap {
  /** The share of the longer page that the other has too. */
  resemblance: number;
  /** The same of the shorter one. */
  containment: number;
  /** As `resemblance`, of only those shingles that tell one page from all others. */
  distinction: number;
  distinctShingles: number;
}

/** The text of a sidebar or a form letter stands on many pages, and weighs little. */
const WEIGHTS = Array.from({ length: 256 }, (_, pages) => 1 / (1 + (pages / 6) ** 3));

/** The sketches of two sites, joined by one sort. Pages are numbered through both: the old site's, then the new one's. */
export class ShingleIndex {
  /** Each shingle with its page, ascending. */
  private readonly postings: Float64Array;
  /** By page: where its part of the three columns below starts. */
  private readonly starts: Int32Array;
  private readonly oldCounts: Uint8Array;
  private readonly newCounts: Uint8Array;
  /** Where the new site's postings of that shingle start. */
  private readonly firstNew: Int32Array;

  constructor(
    private readonly pages: Profile[],
    oldPages: number,
  ) {
    this.starts = new Int32Array(pages.length);
    this.postings = new Float64Array(pages.reduce((sum, { sketch }) => sum + sketch.length, 0));
    const { starts, postings } = this;
    let size = 0;
    for (const [page, { sketch }] of pages.entries()) {
      starts[page] = size;
      for (const shingle of sketch) postings[size++] = shingle * PAGES + page;
    }
    postings.sort();
    this.oldCounts = new Uint8Array(size);
    this.newCounts = new Uint8Array(size);
    this.firstNew = new Int32Array(starts[oldPages] ?? size);
    // Sketches ascend too, so each page's shingles come up in their own order.
    const cursors = starts.slice();
    for (let start = 0, end = 0; start < size; start = end) {
      const floor = Math.floor((postings[start] as number) / PAGES) * PAGES;
      while (end < size && (postings[end] as number) < floor + oldPages) end++;
      const middle = end;
      while (end < size && (postings[end] as number) < floor + PAGES) end++;
      for (let at = start; at < end; at++) {
        const slot = (cursors[(postings[at] as number) - floor] as number)++;
        this.oldCounts[slot] = Math.min(255, middle - start);
        this.newCounts[slot] = Math.min(255, end - middle);
        if (at < middle) this.firstNew[slot] = middle;
      }
    }
  }

  /** The new pages that share the most with an old one. */
  candidates(page: number): number[] {
    const votes = new Map<number, number>();
    const start = this.starts[page] as number;
    for (let slot = start; slot < start + this.sketchOf(page).length; slot++) {
      const [first, count] = [this.firstNew[slot] as number, this.newCounts[slot] as number];
      for (let at = first; count <= MOST_SHARERS && at < first + count; at++) {
        const other = (this.postings[at] as number) % PAGES;
        votes.set(other, (votes.get(other) ?? 0) + (WEIGHTS[count] as number));
      }
    }
    const best = [...votes].sort((a, b) => b[1] - a[1]).slice(0, MOST_CANDIDATES);
    return best.flatMap(([other, weight]) => (8 * weight >= (best[0]?.[1] ?? 0) ? other : []));
  }

  overlap(one: number, other: number): Overlap {
    // Only below this are both sketches complete.
    const limit = Math.min(...[one, other].map((page) => this.sketchOf(page)[SKETCH_SIZE - 1] ?? 2 ** 30));
    const [a, b] = [this.weigh(one, limit), this.weigh(other, limit)];
    const shared = this.weigh(one, limit, this.sketchOf(other));
    const isTelling = shared.count >= FEWEST_SAMPLES;
    return {
      resemblance: isTelling ? shared.weight / Math.max(a.weight, b.weight) : 0,
      // What two pages have in common with many others does not put one in the other.
      containment: isTelling && shared.weight > 1.5 ? shared.weight / Math.min(a.weight, b.weight) : 0,
      distinction: shared.distinct / Math.max(1, a.distinct, b.distinct),
      distinctShingles: shared.distinct,
    };
  }

  private sketchOf(page: number): Int32Array {
    return (this.pages[page] as Profile).sketch;
  }

  /** Adds up a page's shingles up to `limit`, or those of them that are also `within` another sketch. */
  private weigh(page: number, limit: number, within?: Int32Array): Record<'count' | 'weight' | 'distinct', number> {
    const [sketch, start] = [this.sketchOf(page), this.starts[page] as number];
    const sum = { count: 0, weight: 0, distinct: 0 };
    for (let index = 0, at = 0; index < sketch.length && (sketch[index] as number) <= limit; index++) {
      while (within && at < within.length && (within[at] as number) < (sketch[index] as number)) at++;
      if (within && within[at] !== sketch[index]) continue;
      const [before, after] = [this.oldCounts[start + index] as number, this.newCounts[start + index] as number];
      sum.count++;
      sum.weight += WEIGHTS[Math.max(before, after)] as number;
      if (before === 1 || after === 1) sum.distinct++;
    }
    return sum;
  }
}
