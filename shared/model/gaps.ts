import type { Reason } from './reason.ts';

/** A cause that kept part of the site unseen. */
export interface Gap {
  reason: Reason;
  count: number;
  /** The first URL that it touched. */
  example: string;
}

/** What only the archive lacks was seen all the same, so it must not put any finding in doubt. */
export const isCensusGap = ({ reason }: { reason: string }): boolean => reason !== 'not-archived';

export class Gaps {
  private readonly byReason = new Map<Reason, Gap>();

  add(reason: Reason, example: () => string, count = 1): void {
    const gap = this.byReason.get(reason) ?? { reason, count: 0, example: example() };
    this.byReason.set(reason, gap);
    gap.count += count;
  }

  has(reason: Reason): boolean {
    return this.byReason.has(reason);
  }

  list(): Gap[] {
    return [...this.byReason.values()];
  }
}
