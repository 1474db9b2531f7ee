import { setTimeout as sleep } from 'node:timers/promises';

/** Time as a crawl sees it. It is passed in, so that tests need not wait. All values are milliseconds. */
export interface Clock {
  /** Since the epoch, for times that other processes read. */
  now(): number;
  /** Since some moment in this process. It never runs backwards. */
  elapsed(): number;
  /** A wait of our own choosing. It rejects once `signal` aborts. */
  sleep(milliseconds: number, signal?: AbortSignal): Promise<void>;
  /** A limit on waiting for something else. Gives the function that calls it off. */
  setTimer(milliseconds: number, action: () => void): () => void;
  /** How much of `elapsed` this thread spent working, and so read no reply. */
  busy?(): number;
}

export const systemClock: Clock = {
  now: () => Date.now(),
  elapsed: () => performance.now(),
  busy: () => performance.eventLoopUtilization().active,
  sleep: (milliseconds, signal) => sleep(milliseconds, undefined, { signal }),
  setTimer(milliseconds, action) {
    const timer = setTimeout(action, milliseconds);
    return () => clearTimeout(timer);
  },
};
