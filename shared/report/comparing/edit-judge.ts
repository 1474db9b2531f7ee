import { isMostOf } from '../../model/shares.ts';
import type { Fingerprint } from '../../read/fingerprint.ts';
import { Column } from '../../tables/column.ts';

const VERDICT = { same: 0, edited: 1, unlessShared: 2 };
/** A change that most pages share is among the first. */
const MOST_CHANGES = 10_000;

/**
 * Tells which files were edited, once it has compared them all. A menu or a footer need not be marked as one. But a change
 * to it moves the sum of each page's words by the same amount, so a page whose sum moved as most pages' did is not edited.
 */
export class EditJudge {
  private readonly verdicts = new Column(Uint8Array);
  private readonly changes = new Column(Int32Array);
  private pagesByChange = new Map<number, number>();
  private pages = 0;

  /** With `hasMain` a page says what its own content is, and only its title may follow the template. */
  comparePage(number: number, [hashBefore, sumBefore]: Fingerprint, [hash, sum]: Fingerprint, hasMain: boolean): void {
    this.pages++;
    if (hash === hashBefore && sum === sumBefore) return;
    const mayBeShared = !hasMain || hash === hashBefore;
    this.verdicts.set(number, mayBeShared ? VERDICT.unlessShared : VERDICT.edited);
    if (!mayBeShared) return;
    const change = (sum - sumBefore) | 0;
    this.changes.set(number, change);
    const count = this.pagesByChange.get(change) ?? 0;
    if (count > 0 || this.pagesByChange.size < MOST_CHANGES) this.pagesByChange.set(change, count + 1);
  }

  /** What one of the runs does not know of it says nothing. */
  compareDocument(number: number, before: Fingerprint, now: Fingerprint): void {
    if (now.some((fact, at) => fact !== 0 && before[at] !== 0 && fact !== before[at]))
      this.verdicts.set(number, VERDICT.edited);
  }

  isEdited(number: number): boolean {
    const verdict = this.verdicts.get(number);
    if (verdict !== VERDICT.unlessShared) return verdict === VERDICT.edited;
    return !isMostOf(this.pagesByChange.get(this.changes.get(number)) ?? 0, this.pages);
  }
}
