/** Counts results that are fetched but not yet saved. A kill loses those, so requests wait while there are too many. */
export class Backlog {
  private weight = 0;
  private limit: number;
  private relief: { promise: Promise<void>; resolve: () => void } | null = null;

  constructor(limit: number) {
    this.limit = limit;
  }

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
