import { setTimeout as sleep } from 'node:timers/promises';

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

const MOST_TRIES = 8;

/** Repeats `call` with back-off, for passing faults that the SDK does not retry by itself. */
export async function retrying<T>(call: () => Promise<T>, mayPass: (error: unknown) => boolean): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await call();
    } catch (error) {
      if (tries === MOST_TRIES || !mayPass(error)) throw error;
      await sleep(25 * 2 ** tries * (0.5 + Math.random() / 2));
    }
  }
}

/** A batch call that answered 200 although some of its entries failed. */
export class PartlyFailed extends Error {
  override readonly name = 'PartlyFailed';
}
