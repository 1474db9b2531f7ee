import { type Context, createContext, Script } from 'node:vm';
import { CensusError } from '../../model/census-error.ts';

/** For some files of ordinary size. Larger ones get as much again for each so many characters. */
const [LIMIT_MS, LENGTH_A_LIMIT] = [5000, 5_000_000];

let sandbox: { script: Script; context: Context } | undefined;

/** Runs `work`, and stops it if it runs away. Only a script's time-out can interrupt a regular expression. */
export function withinTimeLimit<Result>(length: number, work: () => Result, complaint: () => string): Result {
  sandbox ??= { script: new Script('work()'), context: createContext() };
  const { script, context } = sandbox;
  try {
    context.work = work;
    return script.runInContext(context, { timeout: Math.round(LIMIT_MS * (1 + length / LENGTH_A_LIMIT)) });
  } catch (error) {
    const hasRunAway =
      error instanceof RangeError || (error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
    throw hasRunAway ? new CensusError(complaint()) : error;
  } finally {
    context.work = undefined;
  }
}
