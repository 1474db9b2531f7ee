import { CensusError } from '../../model/census-error.ts';
import type { Clock } from '../../model/clock.ts';
import { isLoopback } from '../../url/loopback.ts';
import { ApiClient, ApiError, apiAddress } from '../api-client.ts';
import { Unavailable } from '../persistent-http.ts';
import { FIX_ADDRESS, FIX_CLOCK, notAnApi, Refusal } from '../refusals.ts';
import { credentialsFor, regionOf } from '../signer.ts';
import { CHECK_NAMES, type Checker, type DoctorCheck, failed, passed, type Verdict, warned } from './check.ts';
import { type Description, descriptionSchema, fitOf, runsTrials } from './fit.ts';
import { runTrial } from './trial-run.ts';

const SKEW_SECONDS = { warned: 60, refused: 300 };
const FIX_FAULT = "Read the api function's log, which has the cause.";
const FIX_UNREACHED = `Check this machine's network and HTTPS_PROXY, and that the stack still exists. ${FIX_ADDRESS}`;

type Verdicts = Map<DoctorCheck['name'], Verdict>;

export interface DoctorOptions {
  /** Ends the trial on the stack, and makes `doctor` throw. */
  signal?: AbortSignal;
  /** Hears of each check once, in the order of `checks`. */
  onCheck?(check: DoctorCheck): void;
  clock?: Clock;
}

export interface Diagnosis {
  /** No check failed. */
  ok: boolean;
  checks: DoctorCheck[];
}

/** Tries a deployed stack from end to end. It throws a `CensusError` only for an unusable address, or when stopped. */
export async function doctor(apiUrl: string, options: DoctorOptions = {}): Promise<Diagnosis> {
  const base = apiAddress(apiUrl);
  const verdicts: Verdicts = new Map();
  const checks: DoctorCheck[] = [];

  /** Passes on the first `count` checks. One that has no verdict by now was skipped. */
  function tell(count: number): void {
    for (const name of CHECK_NAMES.slice(checks.length, count)) {
      const told = { name, ...(verdicts.get(name) ?? { result: 'skipped' as const, detail: 'Not tried.' }) };
      checks.push(told);
      options.onCheck?.(told);
    }
  }

  const check: Checker = async (name, attempt) => {
    options.signal?.throwIfAborted();
    const place = CHECK_NAMES.indexOf(name);
    tell(place);
    const verdict = await Promise.resolve().then(attempt).catch(failureOf);
    verdicts.set(name, verdict);
    tell(place + 1);
    return verdict.result !== 'failed';
  };

  try {
    const reached = await reach(base, verdicts);
    if (reached) {
      const { api, description } = reached;
      const mayCall = await check('permission', async () => {
        await api.tryEveryRoute();
        return passed('This caller may start, read and cancel crawls, and manage schedules.');
      });
      await check('version', () => fitOf(description));
      if (mayCall && runsTrials(description)) await runTrial(api, `${base.href}openapi.json`, check, options);
    }
  } catch (error) {
    throw options.signal?.aborted ? new CensusError('The doctor was stopped before it had tried everything.') : error;
  }
  tell(CHECK_NAMES.length);
  return { ok: checks.every(({ result }) => result !== 'failed'), checks };
}

/** One signed call tries four things, and a refusal says which of them is wrong. */
async function reach(base: URL, verdicts: Verdicts): Promise<{ api: ApiClient; description: Description } | null> {
  try {
    verdicts.set('region', passed(`Calls are signed for ${regionOf(base, process.env)}.`));
    const { accessKeyId } = await credentialsFor(base, process.env)();
    const forWhom = isLoopback(base) ? ', for an emulator' : '';
    verdicts.set('credentials', passed(`Found an access key that ends in ${accessKeyId.slice(-4)}${forWhom}.`));
    const api = new ApiClient(base.href);
    const { data: description } = descriptionSchema.safeParse(await api.call('GET', ['openapi.json']));
    if (!description) throw notAnApi('describes another API');
    verdicts.set('address', passed(`A sitecensus API answers at ${base.href}`));
    verdicts.set('clock', clockVerdict(api.secondsAhead));
    return { api, description };
  } catch (error) {
    const cause = error instanceof ApiError ? notAnApi(`has no openapi.json (status ${error.status})`) : error;
    verdicts.set(cause instanceof Refusal ? cause.about : 'address', failureOf(cause));
    return null;
  }
}

function failureOf(error: unknown): Verdict {
  if (error instanceof Refusal) return failed(error.problem, error.fix);
  if (!(error instanceof CensusError)) throw error;
  if (!(error instanceof Unavailable)) return failed(error.message, FIX_FAULT);
  if (error.status === 429) return failed(error.message, 'Other callers use up its 20 requests a second: try again.');
  const throttling = "If it has none, the function was throttled: raise the account's Lambda concurrency.";
  return failed(error.message, error.status ? `${FIX_FAULT} ${throttling}` : FIX_UNREACHED);
}

function clockVerdict(secondsAhead: number | null): Verdict {
  const seconds = Math.round(Math.abs(secondsAhead ?? 0));
  if (secondsAhead === null) return passed('The API took the time in the signature.');
  if (seconds < SKEW_SECONDS.warned) return passed("This machine's clock is within a minute of the API's.");
  const detail = `This machine's clock is ${seconds} s ${secondsAhead > 0 ? 'ahead of' : 'behind'} the API's.`;
  return (seconds < SKEW_SECONDS.refused ? warned : failed)(detail, FIX_CLOCK);
}
