import type { Activity } from './in-page.ts';

/**
 * In milliseconds. A page has settled once nothing has happened for `quiet`. Timers, and a document that keeps
 * changing, hold it up until `patience` after its last answer. A page that shows next to nothing yet gets more of both.
 */
const WAITS = { full: { quiet: 100, patience: 3500 }, bare: { quiet: 500, patience: 10_000 } };
/** On a busy machine time passes without the page having had a turn. */
const QUIET_LOOKS = 3;

/** Tells from a page's requests and activity when it is done. */
export class Settling {
  private readonly answeredPaths = new Set<string>();
  private openRequests = 0;
  private shape: number | null = null;
  private hasChanged = false;
  private lastAnswer: number | null = null;
  private lastEvent = 0;
  private quietLooks = 0;

  async during<Value>(url: string, request: Promise<Value>): Promise<Value> {
    const [path = ''] = url.split('?', 1);
    this.openRequests++;
    const value = await request;
    this.openRequests--;
    // Paging through a list changes the page with each answer, and polling does not.
    if (!this.answeredPaths.has(path) || this.hasChanged) this.lastAnswer = null;
    this.answeredPaths.add(path);
    this.hasChanged = false;
    this.stir();
    return value;
  }

  isSettled({ isLoaded, shape, isNearlyEmpty, nextTimerMs, hasBackgroundWork }: Activity): boolean {
    const now = performance.now();
    if (shape !== this.shape) {
      this.shape = shape;
      this.hasChanged = true;
      this.stir();
    }
    if (!isLoaded) this.lastAnswer = null;
    if (!isLoaded || this.openRequests > 0) return false;
    this.lastAnswer ??= now;
    const { quiet, patience } = isNearlyEmpty ? WAITS.bare : WAITS.full;
    if (now - this.lastAnswer >= patience) return true;
    if ((nextTimerMs ?? patience) < patience || (isNearlyEmpty && hasBackgroundWork)) this.stir();
    return ++this.quietLooks > QUIET_LOOKS && now - this.lastEvent >= quiet;
  }

  private stir(): void {
    this.lastEvent = performance.now();
    this.quietLooks = 0;
  }
}
