import { Column } from '../../tables/column.ts';
import { FingerprintSet } from '../../tables/fingerprint-set.ts';

/** Finds the URLs that share something, such as a title. Each URL has one likeness at most. */
export class Twins {
  private likenesses = new FingerprintSet();
  /** By URL: its likeness's number, plus 1. */
  private readonly groups = new Column(Int32Array);
  // By group.
  private readonly counts = new Column(Int32Array);
  private readonly firsts = new Column(Int32Array);
  private readonly seconds = new Column(Int32Array);

  /** `salt` keeps one rule's likenesses from another's. */
  read(number: number, likeness: string, salt: number): void {
    this.groups.set(number, this.likenesses.add(likeness, salt) + 1);
  }

  /** Takes every URL, after all are read. */
  settle(number: number, isCounted: boolean): void {
    if (this.likenesses.size > 0) this.likenesses = new FingerprintSet();
    const group = this.groups.get(number);
    if (group === 0) return;
    const count = isCounted ? this.counts.add(group, 1) : 0;
    if (count === 0) this.groups.set(number, 0);
    else if (count <= 2) (count === 1 ? this.firsts : this.seconds).set(group, number);
  }

  /** How many URLs are like this one, itself included, and one of the others. */
  of(number: number): { count: number; other: number } | null {
    const group = this.groups.get(number);
    const [count, first] = [this.counts.get(group), this.firsts.get(group)];
    return count < 2 ? null : { count, other: first === number ? this.seconds.get(group) : first };
  }
}
