import type { ArchiveStep } from '../../model/archive.ts';
import type { Entry, NumberedLinks } from '../../model/entry.ts';
import type { Backend } from '../../model/ports.ts';
import { isUrl, NO_URL } from '../../model/url-number.ts';
import { stepKey } from '../../storage/scratch.ts';
import { readScratchValue } from '../../storage/scratch-values.ts';
import type { CrawlState } from '../crawl-state.ts';
import { findRoute } from '../routes.ts';
import { keepsSteps, type Step } from '../step.ts';

const READ_AHEAD = 2;

/** The visits that stand, step by step, in the order in which Plan merged them. */
export class StepLog {
  private readonly reads = new Map<number, Promise<Entry[]>>();

  constructor(
    private readonly backend: Backend,
    private readonly crawl: CrawlState,
  ) {}

  /** `readsOn` says that the next steps will be asked for next. */
  entries(step: number, readsOn: boolean): Promise<Entry[]> {
    for (let next = step + 1; readsOn && next <= step + READ_AHEAD && next < this.crawl.steps; next++) {
      if (this.reads.has(next)) continue;
      const read = this.read(next);
      // Its failure is met when it is asked for.
      read.catch(() => {});
      this.reads.set(next, read);
    }
    const read = this.reads.get(step) ?? this.read(step);
    this.reads.delete(step);
    return read;
  }

  async archiveOf(step: number): Promise<ArchiveStep> {
    return (await this.saved(step))?.archive ?? { captures: [], pages: [] };
  }

  /** `null` for a step that is void. */
  private async saved(step: number): Promise<Step | null> {
    if (step < this.crawl.firstStep) return null;
    const saved = await readScratchValue<Step>(
      this.backend.store,
      stepKey(this.backend, step),
      keepsSteps(this.crawl.urls),
    );
    if (!saved) throw new Error(`step ${step} of the crawl is missing`);
    return saved;
  }

  private async read(step: number): Promise<Entry[]> {
    const { revision } = this.crawl.urls;
    const entries = ((await this.saved(step))?.entries ?? []).filter(
      (entry) => !isUrl(entry.taskId) || entry.revision === revision.get(entry.taskId),
    );
    return entries.map((entry) => (entry.links?.routes ? { ...entry, links: this.toRoutes(entry.links) } : entry));
  }

  /** Plan can't tell that a link leads to a route until the route's page has answered. */
  private toRoutes(links: NumberedLinks): NumberedLinks {
    const targets = [...links.targets];
    for (const [position, fragment] of links.routes ?? []) {
      const target = targets[position] ?? NO_URL;
      const route = target === NO_URL ? NO_URL : findRoute(this.crawl.urls, target, fragment);
      if (route !== NO_URL) targets[position] = route;
    }
    return { ...links, targets };
  }
}
