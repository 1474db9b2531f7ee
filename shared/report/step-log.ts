import type { Backend } from '../model/ports.ts';
import type { CrawlState } from '../plan/crawl-state.ts';
import type { Entry, Step } from '../plan/step.ts';
import { readPackedJson } from '../storage/packed-json.ts';
import { stepKey } from '../storage/scratch.ts';

const READ_AHEAD = 2;

/** The visits that stand, step by step, in the order in which Plan merged them. */
export class StepLog {
  private readonly reads = new Map<number, Promise<Entry[]>>();

  constructor(
    private readonly backend: Backend,
    private readonly crawl: CrawlState,
  ) {}

  /** For a pass over every step. */
  inOrder(step: number): Promise<Entry[]> {
    for (let next = step + 1; next <= step + READ_AHEAD && next < this.crawl.steps; next++) {
      if (this.reads.has(next)) continue;
      const read = this.read(next);
      // Its failure is met when it is asked for.
      read.catch(() => {});
      this.reads.set(next, read);
    }
    return this.at(step);
  }

  async at(step: number): Promise<Entry[]> {
    const read = this.reads.get(step) ?? this.read(step);
    this.reads.delete(step);
    return read;
  }

  private async read(step: number): Promise<Entry[]> {
    const saved = await readPackedJson<Step>(this.backend.store, stepKey(this.backend, step));
    if (!saved) throw new Error(`step ${step} of the crawl is missing`);
    const { revision } = this.crawl.urls;
    return saved.entries.filter((entry) => entry.taskId < 0 || entry.revision === revision.get(entry.taskId));
  }
}
