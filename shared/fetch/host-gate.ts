import type { Batch } from '../model/batch.ts';
import type { Clock } from '../model/clock.ts';
import { Ramp } from './ramp.ts';
import { Semaphore } from './semaphore.ts';

const FIRST_SLOWDOWN_MS = 100;
const MOST_SLOWDOWN_MS = 2000;
/** A request that is still under way after this long hangs, and is no load that others could suffer from. */
const LONGEST_DRAIN_MS = 2000;
const DRAIN_POLL_MS = 10;
/** From this `Crawl-delay` on, a worker's time may end between two requests for one URL. */
const LONG_DELAY_MS = 30_000;

export interface Allowance {
  /** How many requests at once: one number, or several to try in turn. */
  steps: number[];
  spacingMs: number;
  /** When the host was last asked, in the clock's elapsed time. */
  lastStart: number;
  /** This worker's place among those that share the host. */
  share?: Batch['share'];
}

/** One host's allowance: how many requests at once, and how far apart. */
export class HostGate {
  readonly slots = new Semaphore(() => this.concurrency);
  readonly ramp: Ramp;
  /** Set while one caller has the host to itself. Others must wait for it before they count as `underWay`. */
  exclusive: Promise<unknown> | null = null;
  underWay = 0;
  /** The spacing that the host's complaints have brought about, and their limit on requests at once. */
  slowdownMs = 0;
  private ceiling = Number.POSITIVE_INFINITY;
  /** The `Crawl-delay` of each origin that this host serves, and the longest. */
  private readonly delays = new Map<string, number>();
  private delayMs = 0;
  /** When robots.txt was last read, by any worker, in epoch milliseconds. */
  private delayFrom = 0;
  /** The last turn that was taken by the wall clock. */
  private lastTurn = 0;
  private slowedAt = Number.NEGATIVE_INFINITY;
  private pausedUntil = 0;
  private line: Promise<void> = Promise.resolve();

  constructor(
    private readonly allowance: Allowance,
    private readonly signal: AbortSignal,
    private readonly clock: Clock,
  ) {
    this.ramp = new Ramp(allowance.steps, clock);
  }

  private get concurrency(): number {
    return Math.min(this.ramp.concurrency, this.ceiling);
  }

  get pauseLeftMs(): number {
    return Math.max(0, this.pausedUntil - this.clock.elapsed());
  }

  get hasLongDelay(): boolean {
    return this.delayMs >= LONG_DELAY_MS;
  }

  /** Resolves when the next request may start. `gapMs` takes the slowdown's place. */
  turn(gapMs?: number): Promise<void> | undefined {
    const { allowance, clock } = this;
    const spacingMs = (): number => Math.max(allowance.spacingMs, gapMs ?? this.slowdownMs);
    if (spacingMs() + this.delayMs === 0 && this.pauseLeftMs === 0) {
      allowance.lastStart = clock.elapsed();
      return undefined;
    }
    const waitMs = (): number => {
      const leastMs = Math.max(spacingMs(), this.goesByWallClock ? 0 : this.delayMs);
      return Math.max(this.pausedUntil, allowance.lastStart + leastMs) - clock.elapsed();
    };
    this.line = this.line.then(async () => {
      do {
        await this.sleepOff(waitMs);
        if (!this.goesByWallClock) break;
        const turn = this.nextTurn();
        await this.sleepOff(() => turn - clock.now());
        this.lastTurn = turn;
      } while (waitMs() > 0);
      allowance.lastStart = clock.elapsed();
    });
    return this.line;
  }

  /** Runs `work` once the requests under way are over, and holds new ones back meanwhile. */
  alone<Value>(work: () => Promise<Value>): Promise<Value> {
    const run = Promise.resolve(this.exclusive).then(async () => {
      await this.line;
      for (let waited = 0; this.underWay > 0 && waited < LONGEST_DRAIN_MS; waited += DRAIN_POLL_MS) {
        await this.clock.sleep(DRAIN_POLL_MS, this.signal);
      }
      return work();
    });
    const release = (): void => {
      if (this.exclusive === over) this.exclusive = null;
    };
    const over: Promise<void> = run.then(release, release);
    this.exclusive = over;
    return over.then(() => run);
  }

  private async sleepOff(leftMs: () => number): Promise<void> {
    for (let left = leftMs(); left > 0; left = leftMs()) await this.clock.sleep(Math.min(left, 60_000), this.signal);
  }

  /**
   * A worker does not know when another last asked the host. To let a whole delay pass first would not do beside other
   * lanes, nor where it outlasts the worker. So all of them ask only at the delay's multiples, each lane in its turn.
   */
  private get goesByWallClock(): boolean {
    const { share } = this.allowance;
    return share !== undefined && (this.hasLongDelay || (share.of > 1 && this.delayMs > 0));
  }

  private nextTurn(): number {
    const { index = 0, of = 1 } = this.allowance.share ?? {};
    const [offsetMs, roundMs] = [index * this.delayMs, of * this.delayMs];
    const after = Math.max(this.clock.now(), this.lastTurn, this.delayFrom + this.delayMs);
    return offsetMs + (Math.floor((after - offsetMs) / roundMs) + 1) * roundMs;
  }

  setDelay(origin: string, milliseconds: number, readAt: number): void {
    this.delayMs = Math.max(...this.delays.set(origin, Math.ceil(milliseconds)).values());
    this.delayFrom = Math.max(this.delayFrom, readAt);
  }

  pause(milliseconds: number): void {
    this.pausedUntil = Math.max(this.pausedUntil, this.clock.elapsed() + milliseconds);
  }

  /** Halves the concurrency and, with `spaces`, the rate, unless the request was under way at the last slowdown. */
  slowDown(requestStart: number, spaces: boolean): void {
    if (requestStart < this.slowedAt) return;
    this.slowedAt = this.clock.elapsed();
    if (spaces) this.slowdownMs = Math.min(MOST_SLOWDOWN_MS, Math.max(FIRST_SLOWDOWN_MS, this.slowdownMs * 2));
    this.ceiling = Math.ceil(this.concurrency / 2);
  }

  /** Wins a little of the pace back after a good answer. */
  speedUp(): void {
    if (this.slowdownMs > 0) this.slowdownMs = this.slowdownMs < 2 ? 0 : this.slowdownMs * 0.93;
    else if (++this.ceiling >= this.ramp.concurrency) this.ceiling = Number.POSITIVE_INFINITY;
  }

  forgetSlowdown(butMs = FIRST_SLOWDOWN_MS): void {
    this.slowdownMs = Math.min(this.slowdownMs, butMs);
  }
}
