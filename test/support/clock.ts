/**
 * A clock that stands still while a request is under way, and otherwise jumps to the next thing that waits for it. A
 * server that will not answer says so with `hang`. `isSimulated` is for a world without real sockets or files.
 */
export function fakeClock({ isSimulated = false, start = Date.now() } = {}) {
  let time = 0;
  let hanging = 0;
  let isTicking = false;
  const waits = new Set();

  function tick() {
    isTicking = false;
    if (waits.size === 0) return;
    // Timers from an earlier moment were hanging then, or time would not have moved.
    const underWay = isSimulated ? 0 : [...waits].filter((wait) => wait.isTimer && wait.since === time).length;
    if (underWay <= hanging) {
      let next = Infinity;
      for (const { until } of waits) next = Math.min(next, until);
      if (next > time) [time, hanging] = [next, 0];
      for (const wait of [...waits]) if (wait.until <= time && waits.delete(wait)) wait.action();
    }
    keepTicking();
  }

  function keepTicking() {
    if (!isTicking) (isSimulated ? setImmediate : setTimeout)(tick);
    isTicking = true;
  }

  function add(milliseconds, action, isTimer) {
    const wait = { since: time, until: time + Math.max(0, Math.ceil(milliseconds)), action, isTimer };
    waits.add(wait);
    keepTicking();
    return () => void waits.delete(wait);
  }

  return {
    now: () => start + time,
    elapsed: () => time,
    setTimer: (milliseconds, action) => add(milliseconds, action, true),
    sleep: (milliseconds, signal) =>
      new Promise((resolve, reject) => {
        signal?.throwIfAborted();
        const abort = () => {
          cancel();
          reject(signal.reason);
        };
        const wake = () => {
          signal?.removeEventListener('abort', abort);
          resolve();
        };
        const cancel = add(milliseconds, wake, false);
        signal?.addEventListener('abort', abort);
      }),
    hang: () => void hanging++,
  };
}
