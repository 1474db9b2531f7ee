import type { PageFacts } from '../model/visit.ts';
import { Column } from '../tables/column.ts';
import { FingerprintSet } from '../tables/fingerprint-set.ts';
import { isDateLike, maskDigits, maskTokens, repeatsItself, withoutSessionId, yearIn } from '../url/url-shapes.ts';

/** How many URLs one crawl takes from pages that echo their parent's and grandparent's relative links. */
const ECHO_BUDGET = 30;
/** How many pages in a row may bring nothing but the next page of their series. */
const BARREN_RUN = { future: 24, dated: 150, numbered: 10_000 };

/** Spots endless URL spaces by what their pages bring, since an honest series looks the same from its URLs. */
export class TrapWatch {
  private readonly linkHashes = new Column(Int32Array);
  /** How many pages in a row had the same links as written. */
  private readonly echoes = new Column(Uint8Array);
  /** How many pages in a row had no new words and no new kind of link. */
  private readonly barrenRuns = new Column(Int32Array);
  /** 1 for a page that was read before under another random token. */
  private readonly rereads = new Column(Uint8Array);
  private readonly seenShapes = new FingerprintSet();
  private readonly seenUnderToken = new FingerprintSet();
  private readonly seenUnderSession = new FingerprintSet();
  private echoesTaken = 0;

  /** Call before the page's links are judged. */
  sawPage(number: number, parent: number, url: string, page: PageFacts): void {
    this.linkHashes.set(number, page.linkHash);
    if (parent >= 0 && this.linkHashes.get(parent) === page.linkHash) {
      this.echoes.set(number, Math.min(255, this.echoes.get(parent) + 1));
    }
    if (this.seenShapes.repeats('', page.shapeHash)) {
      this.barrenRuns.set(number, Math.min(BARREN_RUN.numbered, this.barrenRuns.get(parent) + 1));
    }
    if (page.textHash === undefined) return;
    const { masked, isNamedSession } = maskTokens(url);
    if (this.seenUnderToken.repeats(masked, isNamedSession ? page.shapeHash : page.textHash)) {
      this.rereads.set(number, 1);
    }
  }

  /** A redirect stands in for the page that linked to it. */
  sawRedirect(number: number, parent: number): void {
    for (const column of [this.linkHashes, this.echoes, this.barrenRuns, this.rereads]) {
      if (column.get(parent) !== 0) column.set(number, column.get(parent));
    }
  }

  /** Judges one of the site's URLs when `from`, whose URL is `fromUrl`, is the first to offer it. */
  isTrap(url: string, from: number, fromUrl: string, thisYear: number): boolean {
    if (repeatsItself(url)) return true;
    const sessionless = withoutSessionId(url);
    if (sessionless !== url && this.seenUnderSession.repeats(sessionless)) return true;
    if (this.rereads.get(from) === 1 && maskTokens(url).masked !== url) return true;
    if (this.echoes.get(from) >= 2 && ++this.echoesTaken > ECHO_BUDGET) return true;

    const run = this.barrenRuns.get(from);
    if (run === 0) return false;
    if (isDateLike(url) && isDateLike(fromUrl)) {
      return run >= ((yearIn(url) ?? 0) > thisYear ? BARREN_RUN.future : BARREN_RUN.dated);
    }
    if (maskDigits(url) === maskDigits(fromUrl)) return run >= BARREN_RUN.numbered;
    this.barrenRuns.set(from, 0);
    return false;
  }
}
