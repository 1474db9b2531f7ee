import type { Clock } from '../model/clock.ts';
import type { Settings } from '../settings/settings.ts';

/** For `--concurrency auto`. The first step is short, since it may be the one that shows a server's limit. */
const STEPS = [8, 12, 24, 48, 64];
/** A faster crawl finds other sites' links faster. */
const TO_OTHER_SITES = { fixed: 64, auto: 256 };
/** Beyond this, a page's time has grown by more than chance. */
const SLOWER = { times: 1.2, milliseconds: 3 };
/** After a step back, in pages for each connection. It doubles each time, so a server at its limit is seldom tested. */
const FIRST_REST = 25;

/** The mean, in which no time counts for more than twice the median: some pages are slow under any load. */
function typical(times: number[]): number {
  const most = 2 * (times.toSorted((a, b) => a - b)[times.length >> 1] as number);
  return times.reduce((sum, time) => sum + Math.min(time, most), 0) / times.length;
}

/** How many requests may be under way at once. */
interface Connections {
  /** To a host of the site: one number, or those that a `Ramp` tries in turn. */
  steps: number[];
  most: number;
  toOtherSite: number;
  toAllOtherSites: number;
}

/** What `--concurrency` means. */
export function connectionsFor({ concurrency }: Settings): Connections {
  const steps = concurrency === 'auto' ? STEPS : [concurrency];
  return {
    steps,
    most: Math.max(...steps),
    toOtherSite: Math.min(4, Math.ceil(Math.min(...steps) / 4)),
    toAllOtherSites: TO_OTHER_SITES[concurrency === 'auto' ? 'auto' : 'fixed'],
  };
}

/** Finds how many requests at once a host answers as fast as it does a few. */
export class Ramp {
  private step = 0;
  private changes = 0;
  /** How long a page takes while the host is at ease. */
  private usualMs = Number.POSITIVE_INFINITY;
  /** Each page's time, and that less what this process spent working, and so read no reply. */
  private pages: { ms: number; leastMs: number }[] = [];
  private pagesToRest = 0;
  private nextRest = FIRST_REST;

  constructor(
    private readonly steps: number[],
    private readonly clock: Clock,
  ) {}

  get concurrency(): number {
    return this.steps[this.step] as number;
  }

  /** Call as a request is sent, and call what it gives if a page comes back. Files stay fast on a server that has slowed. */
  time(underWay: number): (() => void) | undefined {
    if (this.steps.length === 1) return undefined;
    const { clock, changes } = this;
    const [start, busy] = [clock.elapsed(), clock.busy?.() ?? 0];
    return () => {
      const ms = clock.elapsed() - start;
      if (underWay === 1 && this.changes === 0) this.usualMs = Math.min(this.usualMs, ms);
      // Only a page that met the present load says anything of it.
      if (changes !== this.changes || underWay <= this.concurrency / 2) return;
      this.pages.push({ ms, leastMs: ms - ((clock.busy?.() ?? 0) - busy) });
      // The fastest come first, so less than a whole round would flatter a server that many wait for.
      if (this.pages.length >= this.concurrency) this.test();
    };
  }

  fallBack(step = 0): void {
    this.moveTo(step);
    if (this.pagesToRest > 0) return;
    this.pagesToRest = this.nextRest * this.concurrency;
    this.nextRest *= 2;
  }

  private test(): void {
    const pages = this.pages.splice(0);
    const pageMs = typical(pages.map(({ ms }) => ms));
    // The first pages may have come from a cache, so what is usual is learnt anew during a rest.
    this.usualMs = this.step === 0 && this.pagesToRest > 0 ? pageMs : Math.min(this.usualMs, pageMs);
    const slowMs = this.usualMs * SLOWER.times + SLOWER.milliseconds;
    if (typical(pages.map(({ leastMs }) => leastMs)) > slowMs) this.fallBack(Math.max(0, this.step - 1));
    else if (this.pagesToRest > 0) this.pagesToRest -= pages.length;
    else if (pageMs <= slowMs && this.step < this.steps.length - 1) this.moveTo(this.step + 1);
  }

  private moveTo(step: number): void {
    [this.step, this.pages] = [step, []];
    this.changes++;
  }
}
