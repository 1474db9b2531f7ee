import type { Clock } from '../model/clock.ts';
import { Semaphore } from './semaphore.ts';

const FIRST_SLOWDOWN_MS = 100;
const MOST_SLOWDOWN_MS = 2000;

/** One host's allowance: how many requests at once, and how far apart. */
export class HostGate {
  readonly slots: Semaphore;
  private readonly concurrency: number;
  private readonly signal: AbortSignal;
  private readonly clock: Clock;
  private spacingMs: number;
  private slowdownMs = 0;
  private slowedAt = Number.NEGATIVE_INFINITY;
  private pausedUntil = 0;
  private lastStart: number;
  private line: Promise<void> = Promise.resolve();

  /** `lastStart` is when the host was last asked, in the clock's elapsed time. */
  constructor(
    allowance: { concurrency: number; spacingMs: number; lastStart: number },
    signal: AbortSignal,
    clock: Clock,
  ) {
    this.clock = clock;
    this.slots = new Semaphore(allowance.concurrency);
    this.concurrency = allowance.concurrency;
    this.spacingMs = allowance.spacingMs;
    this.lastStart = allowance.lastStart;
    this.signal = signal;
  }

  /** Resolves when the next request may start. */
  turn(): Promise<void> | undefined {
    const now = this.clock.elapsed();
    if (this.spacingMs === 0 && this.slowdownMs === 0 && now >= this.pausedUntil) {
      this.lastStart = now;
      return undefined;
    }
    this.line = this.line.then(async () => {
      for (let wait = this.waitMs(); wait > 0; wait = this.waitMs()) {
        await this.clock.sleep(Math.min(wait, 60_000), this.signal);
      }
      this.lastStart = this.clock.elapsed();
    });
    return this.line;
  }

  spaceAtLeast(milliseconds: number): void {
    this.spacingMs = Math.max(this.spacingMs, milliseconds);
  }

  pause(milliseconds: number): void {
    this.pausedUntil = Math.max(this.pausedUntil, this.clock.elapsed() + milliseconds);
  }

  /** Halves the pace. Gives `false` for a request that was already under way at the last slowdown. */
  slowDown(requestStart: number): boolean {
    if (requestStart < this.slowedAt) return false;
    this.slowedAt = this.clock.elapsed();
    this.slowdownMs = Math.min(MOST_SLOWDOWN_MS, Math.max(FIRST_SLOWDOWN_MS, this.slowdownMs * 2));
    this.slots.limit = Math.ceil(this.slots.limit / 2);
    return true;
  }

  /** Wins a little of the pace back after a good answer. */
  speedUp(): void {
    if (this.slowdownMs > 0) this.slowdownMs = this.slowdownMs < 2 ? 0 : this.slowdownMs * 0.93;
    else if (this.slots.limit < this.concurrency) this.slots.limit++;
  }

  forgetSlowdown(): void {
    this.slowdownMs = Math.min(this.slowdownMs, FIRST_SLOWDOWN_MS);
  }

  private waitMs(): number {
    const earliest = Math.max(this.pausedUntil, this.lastStart + Math.max(this.spacingMs, this.slowdownMs));
    return earliest - this.clock.elapsed();
  }
}
