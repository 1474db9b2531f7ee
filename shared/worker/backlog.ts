const BYTES_A_WEIGHT = 200_000;

/** A reply weighs 1, and more if it is large, so that fewer large ones are held. */
export function weightOf(bytes: number): number {
  return 1 + Math.floor(bytes / BYTES_A_WEIGHT);
}

/** Counts replies that are not yet read or saved. They fill the memory and a kill loses them, so requests wait. */
export class Backlog {
  private weight = 0;
  private readonly waiting: (() => void)[] = [];

  constructor(private limit: number) {}

  get isFull(): boolean {
    return this.weight >= this.limit;
  }

  change(weight: number): void {
    this.weight += weight;
    if (!this.isFull) for (const relieve of this.waiting.splice(0)) relieve();
  }

  /** For a crawl that is ending: nothing waits any more. */
  lift(): void {
    this.limit = Number.POSITIVE_INFINITY;
    this.change(0);
  }

  whenRelieved(): Promise<void> | undefined {
    return this.isFull ? new Promise((relieve) => this.waiting.push(relieve)) : undefined;
  }
}
