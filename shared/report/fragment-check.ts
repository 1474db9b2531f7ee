import { Column } from '../tables/column.ts';
import { FingerprintSet } from '../tables/fingerprint-set.ts';
import { TextColumn } from '../tables/text-column.ts';
import { anchorSpellings } from '../url/fragment.ts';
import { NearMisses } from './near-miss.ts';

const MOST_FIXES = 100_000;
/** Looking for typos compares each missing name with each anchor of its page. */
const MOST_COMPARISONS = 200_000;

/** Holds the fragments that links ask of each page, not the pages' anchors, which are far more. */
export class FragmentCheck {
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

  /** Call after every link has been through `want`. */
  check(page: number, anchorLines: string): void {
    if (this.firstOfPage.get(page) === 0) return;
    const anchors = new Set(anchorLines.split('\n'));
    const missing: number[] = [];
    for (let index = this.firstOfPage.get(page) - 1; index >= 0; index = this.nextOfPage.get(index) - 1) {
      if (!anchorSpellings(this.texts.get(index)).some((name) => anchors.has(name))) missing.push(index);
    }
    if (missing.length === 0) return;

    this.lacking.set(page, 1);
    const nearMisses = new NearMisses(anchors);
    for (const index of missing) {
      this.broken.set(index, 1);
      const name = anchorSpellings(this.texts.get(index)).at(-1) ?? '';
      const fix = nearMisses.find(name, missing.length * anchors.size <= MOST_COMPARISONS);
      if (fix !== null && this.fixes.size < MOST_FIXES) this.fixes.set(index, fix);
    }
  }

  lacksAny(page: number): boolean {
    return this.lacking.get(page) === 1;
  }

  /** `null` if the fragment is fine; otherwise the anchor that it probably meant, if any. */
  fault(page: number, fragment: string): { nearest: string | null } | null {
    const index = this.lacksAny(page) ? this.wanted.find(fragment, page) : -1;
    return this.broken.get(index) === 1 ? { nearest: this.fixes.get(index) ?? null } : null;
  }
}
