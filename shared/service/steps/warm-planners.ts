import { LRUCache } from 'lru-cache';
import type { Planner } from '../../plan/planner.ts';

/** The rest of a function's memory is for the runtime, and for the step and the requests of the crawl at hand. */
const SHARE_OF_MEMORY = 0.4;
/** A crawl that has not come by for so long has ended, or is better read from a newer snapshot. */
const KEPT_MS = 600_000;

/** The frontiers that a warm function keeps between steps, so that it need not read them again. */
export class WarmPlanners {
  private readonly kept: LRUCache<string, Planner>;
  private readonly budget: number;

  constructor(memoryBytes: number) {
    this.budget = Math.floor(SHARE_OF_MEMORY * memoryBytes);
    this.kept = new LRUCache({ maxSize: this.budget, ttl: KEPT_MS });
  }

  /** Takes a crawl's planner out, if it is kept. Others go, the longest unused first, until `bytes` fit beside them. */
  take(crawlId: string, bytes: number): Planner | undefined {
    const warm = this.kept.get(crawlId);
    this.kept.delete(crawlId);
    this.kept.purgeStale();
    while (this.kept.size > 0 && this.kept.calculatedSize + bytes > this.budget) this.kept.pop();
    return warm;
  }

  /** One that is larger than the budget is kept alone. */
  keep(planner: Planner): void {
    this.kept.set(planner.spec.id, planner, { size: Math.min(this.budget, planner.bytes) });
  }
}
