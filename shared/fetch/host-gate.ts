import type { Clock } from '../model/clock.ts';
import { Semaphore } from './semaphore.ts';

const FIRST_SLOWDOWN_MS = 100;
const MOST_SLOWDOWN_MS = 2000;
/** A request that is still under way after this long hangs, and is no load that others could suffer from. */
const LONGEST_DRAIN_MS = 2000;
const DRAIN_POLL_MS = 10;

export interface Allowance {
  concurrency: number;
  spacingMs: number;
  /** When the host was last asked, in the clock's elapsed time. */
  lastStart: number;
}

/** One host's allowance: how many requests at once, and how far apart. */
export class HostGate {
  readonly slots: Semaphore;
  /** Set while one caller has the host to itself. Others must wait for it before they count as `underWay`. */
  exclusive: Promise<unknown> | null = null;
  underWay = 0;
  /** The spacing that the host's complaints have brought about. */
  slowdownMs = 0;
  private slowedAt = Number.NEGATIVE_INFINITY;
  private pausedUntil = 0;
  private line: Promise<void> = Promise.resolve();
  private readonly allowance: Allowance;

  constructor(
    allowance: Allowance,
    private readonly signal: AbortSignal,
    private readonly clock: Clock,
  ) {
    this.allowance = { ...allowance };
    this.slots = new Semaphore(allowance.concurrency);
  }

  get pauseLeftMs(): number {
    return Math.max(0, this.pausedUntil - this.clock.elapsed());
  }

  /** Resolves when the next request may start. `gapMs` takes the slowdown's place. */
  turn(gapMs?: number): Promise<void> | undefined {
    const { allowance, clock } = this;
    const waitMs = (): number => {
      const spacingMs = Math.max(allowance.spacingMs, gapMs ?? this.slowdownMs);
      return Math.max(this.pausedUntil, allowance.lastStart + spacingMs) - clock.elapsed();
    };
    if (allowance.spacingMs === 0 && (gapMs ?? this.slowdownMs) === 0 && this.pauseLeftMs === 0) {
      allowance.lastStart = clock.elapsed();
      return undefined;
    }
    this.line = this.line.then(async () => {
      for (let wait = waitMs(); wait > 0; wait = waitMs()) await clock.sleep(Math.min(wait, 60_000), this.signal);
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

  spaceAtLeast(milliseconds: number): void {
    this.allowance.spacingMs = Math.max(this.allowance.spacingMs, milliseconds);
  }

  pause(milliseconds: number): void {
    this.pausedUntil = Math.max(this.pausedUntil, this.clock.elapsed() + milliseconds);
  }

  /**
   * Halves the concurrency and, with `spaces`, the rate. Gives `false` for a request that was already under way at the
   * last slowdown.
   */
  slowDown(requestStart: number, spaces = true): boolean {
    if (requestStart < this.slowedAt) return false;
    this.slowedAt = this.clock.elapsed();
    if (spaces) this.slowdownMs = Math.min(MOST_SLOWDOWN_MS, Math.max(FIRST_SLOWDOWN_MS, this.slowdownMs * 2));
    this.slots.limit = Math.ceil(this.slots.limit / 2);
    return true;
  }

  /** Wins a little of the pace back after a good answer. */
  speedUp(): void {
    if (this.slowdownMs > 0) this.slowdownMs = this.slowdownMs < 2 ? 0 : this.slowdownMs * 0.93;
    else if (this.slots.limit < this.allowance.concurrency) this.slots.limit++;
  }

  forgetSlowdown(butMs = FIRST_SLOWDOWN_MS): void {
    this.slowdownMs = Math.min(this.slowdownMs, butMs);
  }
}
