import type { Clock } from '../../model/clock.ts';

/** What a heartbeat holds is free again after this many beats are missed. */
export const BEATS_OF_GRACE = 3;

/** Calls `beat` until the returned function is called. That waits for a beat under way, so none comes late. */
export function startHeartbeat(clock: Clock, seconds: number, beat: () => Promise<unknown>): () => Promise<void> {
  let latest: Promise<unknown> = Promise.resolve();
  let callOff = clock.setTimer(seconds * 1000, function tick() {
    callOff = clock.setTimer(seconds * 1000, tick);
    // A missed beat at worst lets a second worker try the batch, and the commit settles that.
    latest = latest.then(beat).catch(() => {});
  });
  return async () => {
    callOff();
    await latest;
  };
}
