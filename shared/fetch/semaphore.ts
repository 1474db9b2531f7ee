/** Lets `limit` callers in at a time, in order of arrival. */
export class Semaphore {
  private inside = 0;
  private waiting: (() => void)[] = [];
  private next = 0;
  private readonly urgent: (() => void)[] = [];
  private onShortLine: (() => void) | null = null;

  /** A limit that is a function may change, which takes effect when the next caller comes or leaves. */
  constructor(private readonly limit: number | (() => number)) {}

  private get capacity(): number {
    return typeof this.limit === 'number' ? this.limit : this.limit();
  }

  get hasWaiters(): boolean {
    return this.urgent.length + this.waiting.length > this.next;
  }

  /** An urgent caller goes before all others that wait. */
  enter(isUrgent = false): Promise<void> {
    return new Promise((admitted) => {
      (isUrgent ? this.urgent : this.waiting).push(admitted);
      this.admit();
    });
  }

  /** Enters only if there is room now. */
  tryToEnter(): boolean {
    const hasRoom = this.inside < this.capacity;
    if (hasRoom) this.inside++;
    return hasRoom;
  }

  /** Resolves once no more callers wait than could be let in. It is for one caller at a time. */
  whenLineIsShort(): Promise<void> {
    return new Promise((resolve) => {
      this.onShortLine = resolve;
      this.admit();
    });
  }

  leave(): void {
    this.inside--;
    this.admit();
  }

  private admit(): void {
    while (this.inside < this.capacity && this.hasWaiters) {
      this.inside++;
      (this.urgent.shift() ?? this.waiting[this.next++])?.();
    }
    if (this.onShortLine && this.waiting.length - this.next <= this.capacity) {
      this.onShortLine();
      this.onShortLine = null;
    }
    // Shifting a long array one at a time is quadratic.
    if (this.next * 2 > this.waiting.length) {
      this.waiting = this.waiting.slice(this.next);
      this.next = 0;
    }
  }
}
