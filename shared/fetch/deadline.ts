import type { Clock } from '../model/clock.ts';

const SHORTEST_CHECK_MS = 50;
/** In a process that is never idle, a silent server still times out after this many more time-outs. */
const MOST_BUSY_TIMEOUTS = 3;

/** A limit on the other side's time. It stands still while we make the request wait, or are too busy to read. */
export class Deadline {
  private stopTimer: () => void;
  private heldSince: number | null = null;
  /** Time that was held since the timer was set. */
  private held = 0;
  private busyCredited: number;
  private readonly mostBusy: number;

  constructor(
    milliseconds: number,
    private readonly clock: Clock,
    private readonly expire: () => void,
  ) {
    this.busyCredited = clock.busy?.() ?? 0;
    this.mostBusy = this.busyCredited + MOST_BUSY_TIMEOUTS * milliseconds;
    this.stopTimer = clock.setTimer(milliseconds, () => this.check());
  }

  async excluding<T>(wait: Promise<T>): Promise<T> {
    this.heldSince = this.clock.elapsed();
    try {
      return await wait;
    } finally {
      this.held += this.clock.elapsed() - this.heldSince;
      this.heldSince = null;
    }
  }

  cancel(): void {
    this.stopTimer();
  }

  private check(): void {
    const busy = Math.min(this.clock.busy?.() ?? 0, this.mostBusy);
    let left = this.held + busy - this.busyCredited;
    this.held = 0;
    this.busyCredited = busy;
    if (this.heldSince !== null) {
      const now = this.clock.elapsed();
      left = Math.max(left + now - this.heldSince, SHORTEST_CHECK_MS);
      this.heldSince = now;
    }
    if (left < SHORTEST_CHECK_MS) this.expire();
    else this.stopTimer = this.clock.setTimer(left, () => this.check());
  }
}
