import { type Answer, isOverload, retryAfter } from '../model/answer.ts';
import type { Reason } from '../model/reason.ts';

export const LONGEST_RETRY_AFTER_MS = 120_000;
/** A server that asks for a longer wait has said that its failure will pass. */
export const LONGEST_GENTLE_WAIT_MS = 5000;
/** One URL's waits must fit in one worker's time. */
const LONGEST_TOTAL_WAIT_MS = 240_000;

const ONCE = [500];
const TWICE = [500, 1500];
const PATIENTLY = [1000, 2000, 4000, 8000];

/** A cache can keep a control up in front of a server that is restarting, so only time tells that a 502 is lasting. */
const OVERLOAD = [500, 1500, 4000, 5000];
const MASS_OVERLOAD = [...OVERLOAD, 9000, 10_000];

const WAITS_BY_FAULT: Partial<Record<Reason, number[]>> = {
  'host-not-found': TWICE,
  'connection-refused': TWICE,
  'connection-lost': TWICE,
  'host-unreachable': TWICE,
  'dns-failure': TWICE,
  'proxy-failure': TWICE,
  'bad-reply': [0, 500],
  'local-network': PATIENTLY,
  'damaged-body': ONCE,
  'tls-handshake-failed': ONCE,
  timeout: ONCE,
};

/** 501 and 505 say that the request itself can never work. */
function mayPass(status: number): boolean {
  return status === 408 || status === 425 || (status >= 500 && status < 600 && status !== 501 && status !== 505);
}

/** The wait that a reply asks for with `Retry-After`, where its status gives that header a meaning. */
export function requestedWait(answer: Answer): number | null {
  if (answer.fault !== null) return null;
  return answer.head.status === 429 || mayPass(answer.head.status) ? retryAfter(answer.head) : null;
}

/** The waits after a 502, 503 or 504 from the site itself. They are longer where much of it is affected. */
export function overloadWaits(isWidespread: boolean, patienceMs: number): number[] {
  let left = patienceMs;
  return (isWidespread ? MASS_OVERLOAD : OVERLOAD).flatMap((wait, index) => {
    const allowed = index < TWICE.length ? wait : Math.min(wait, left);
    left -= allowed;
    return allowed > 0 ? [allowed] : [];
  });
}

/** How long to wait before asking again, or `null` if this answer stands. */
export function retryWait(
  answer: Answer,
  earlierWaits: number[],
  afterOverload = TWICE,
  mayBeOutage = false,
): number | null {
  let waits: number[] = [];
  if (answer.fault !== null) waits = WAITS_BY_FAULT[answer.fault] ?? [];
  else if (answer.head.status === 429) waits = PATIENTLY;
  else if (mayBeOutage || isOverload(answer.head.status)) waits = afterOverload;
  else if (mayPass(answer.head.status)) waits = TWICE;

  const backOff = waits[earlierWaits.length];
  const asked = requestedWait(answer) ?? 0;
  if (backOff === undefined || asked > LONGEST_RETRY_AFTER_MS) return null;
  if (isOverload(answer.head?.status ?? 0) && asked > LONGEST_GENTLE_WAIT_MS && earlierWaits.length >= TWICE.length)
    return null;
  const wait = asked > 0 ? asked : backOff;
  return earlierWaits.reduce((sum, earlier) => sum + earlier, wait) > LONGEST_TOTAL_WAIT_MS ? null : wait;
}
