const BYTES_A_WEIGHT = 200_000;

/** A reply weighs 1, and more if it is large, so that fewer large ones are held. */
export function weightOf(bytes: number): number {
  return 1 + Math.floor(bytes / BYTES_A_WEIGHT);
}

/** Counts replies that are not yet read or saved. They fill the memory and a kill loses them, so requests wait. */
export class Backlog {
  private weight = 0;
  private relief: { promise: Promise<void>; resolve: () => void } | null = null;

  constructor(private limit: number) {}

  get isFull(): boolean {
    return this.weight >= this.limit;
  }

  change(weight: number): void {
    this.weight += weight;
    if (this.isFull) return;
    this.relief?.resolve();
    this.relief = null;
  }

  /** For a crawl that is ending: nothing waits any more. */
  lift(): void {
    this.limit = Number.POSITIVE_INFINITY;
    this.change(0);
  }

  whenRelieved(): Promise<void> | undefined {
    if (!this.isFull) return undefined;
    if (!this.relief) {
      let resolve = (): void => {};
      const promise = new Promise<void>((relieved) => {
        resolve = relieved;
      });
      this.relief = { promise, resolve };
    }
    return this.relief.promise;
  }
}
