import pRetry from 'p-retry';

export function isNamed(error: unknown, ...names: string[]): error is Error {
  return error instanceof Error && names.includes(error.name);
}

/** What `call` gives, or `null` if it fails with an error of one of these names. */
export async function nullOn<T>(call: Promise<T>, ...names: string[]): Promise<T | null> {
  try {
    return await call;
  } catch (error) {
    if (isNamed(error, ...names)) return null;
    throw error;
  }
}

/** Whether a conditional DynamoDB write was made. */
export async function conditionHeld(write: Promise<object>): Promise<boolean> {
  return (await nullOn(write, 'ConditionalCheckFailedException')) !== null;
}

/** Repeats `call` with back-off, for passing faults that the SDK does not retry by itself. */
export function retrying<T>(call: () => Promise<T>, mayPass: (error: unknown) => boolean): Promise<T> {
  return pRetry(call, { retries: 7, minTimeout: 25, randomize: true, shouldRetry: ({ error }) => mayPass(error) });
}

/** A batch call that answered 200 although some of its entries failed. */
export class PartlyFailed extends Error {
  override readonly name = 'PartlyFailed';
}
