import { setTimeout as sleep } from 'node:timers/promises';

/** A browser that hangs answers nothing, so each wait for it has a limit. Rejects at the limit, or once `signal` aborts. */
export function within<Value>(milliseconds: number, work: Promise<Value>, signal?: AbortSignal): Promise<Value> {
  const done = new AbortController();
  const ending = signal ? AbortSignal.any([signal, done.signal]) : done.signal;
  const limit = sleep(milliseconds, undefined, { signal: ending }).then(() =>
    Promise.reject(new Error('the browser does not answer')),
  );
  return Promise.race([work, limit]).finally(() => done.abort());
}
