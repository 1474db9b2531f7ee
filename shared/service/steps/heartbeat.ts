/** What a heartbeat holds is free again after this many beats are missed. */
export const BEATS_OF_GRACE = 3;

/** Calls `beat` until the returned function is called. That waits for a beat under way, so none comes late. */
export function startHeartbeat(seconds: number, beat: () => Promise<unknown>): () => Promise<void> {
  let latest: Promise<unknown> = Promise.resolve();
  const timer = setInterval(() => {
    // A missed beat at worst lets a second worker try the batch, and the commit settles that.
    latest = latest.then(beat).catch(() => {});
  }, seconds * 1000).unref();
  return async () => {
    clearInterval(timer);
    await latest;
  };
}
