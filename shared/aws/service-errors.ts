import pRetry from 'p-retry';

export function isNamed(error: unknown, ...names: string[]): error is Error {
  return error instanceof Error && names.includes(error.name);
}

/** What `call` gives, or `null` if it fails with an error of one of these names. */
export function nullOn<T>(call: Promise<T>, ...names: string[]): Promise<T | null> {
  return call.catch((error) => (isNamed(error, ...names) ? null : Promise.reject(error)));
}

/** Repeats `call` with back-off, for passing faults that the SDK does not retry by itself. */
export function retrying<T>(call: () => Promise<T>, mayPass: (error: unknown) => boolean): Promise<T> {
  return pRetry(call, { retries: 7, minTimeout: 25, randomize: true, shouldRetry: ({ error }) => mayPass(error) });
}

/** A batch call that answered 200 although some of its entries failed. */
export class PartlyFailed extends Error {
  override readonly name = 'PartlyFailed';
}
