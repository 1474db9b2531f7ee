import { setTimeout as sleep } from 'node:timers/promises';

/** A browser that hangs answers nothing, so each wait for it has a limit. Rejects at the limit, or once `signal` aborts. */
export async function within<Value>(milliseconds: number, work: Promise<Value>, signal?: AbortSignal): Promise<Value> {
  const done = new AbortController();
  const end = (): void => done.abort();
  if (signal?.aborted) end();
  signal?.addEventListener('abort', end);
  const limit = sleep(milliseconds, undefined, { signal: done.signal }).then(() =>
    Promise.reject(new Error('the browser does not answer')),
  );
  try {
    return await Promise.race([work, limit]);
  } finally {
    signal?.removeEventListener('abort', end);
    end();
  }
}
