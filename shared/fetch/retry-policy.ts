import { type Answer, retryAfter } from '../model/answer.ts';
import type { Reason } from '../model/reason.ts';
import { isBotWall } from './bot-wall.ts';

export const LONGEST_RETRY_AFTER_MS = 120_000;
/** One URL's waits must fit in one worker's time. */
const LONGEST_TOTAL_WAIT_MS = 240_000;

const ONCE = [500];
const TWICE = [500, 1500];
const PATIENTLY = [1000, 2000, 4000, 8000];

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

/** How long to wait before asking again, or `null` if this answer stands. */
export function retryWait(answer: Answer, earlierWaits: number[]): number | null {
  let waits: number[] = [];
  if (answer.fault !== null) waits = WAITS_BY_FAULT[answer.fault] ?? [];
  else if (answer.head.status < 400 || isBotWall(answer.head, answer.body)) return null;
  else if (answer.head.status === 429) waits = PATIENTLY;
  else if (mayPass(answer.head.status)) waits = TWICE;

  const backOff = waits[earlierWaits.length];
  const asked = requestedWait(answer) ?? 0;
  if (backOff === undefined || asked > LONGEST_RETRY_AFTER_MS) return null;
  const wait = asked > 0 ? asked : backOff;
  return earlierWaits.reduce((sum, earlier) => sum + earlier, wait) > LONGEST_TOTAL_WAIT_MS ? null : wait;
}
