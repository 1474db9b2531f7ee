import { type Answer, type Head, header, isMissing, isOverload } from '../model/answer.ts';
import type { Reason } from '../model/reason.ts';
import { LONGEST_GENTLE_WAIT_MS, requestedWait } from './retry-policy.ts';

/**
 * A failure that may be the whole site's, and not the URL's own.
 * - `refusal`: it came at once, and may go away if the URL is asked gently
 * - `obstacle`: asking gently would not help, or would take too long; all that can be told is whether the site is up
 */
export type Trouble = 'refusal' | 'obstacle';

/** These say nothing of the server. */
const OWN_FAULTS: Reason[] = ['private-address', 'too-large', 'unreadable-file', 'cancelled', 'robots'];
const OBSTACLES: Reason[] = ['bot-wall', 'timeout', 'damaged-body', 'local-network', 'proxy-failure', 'dns-failure'];
const UNREACHED = /^(host-(not-found|unreachable)|connection-refused|dns-failure|local-network|timeout)$/;
const HOLDING_PAGE = /maintenance|unavailable|offline|outage|captcha|challenge|blocked|waiting-?room|\b50[023]\b/i;

/** Stands for a request that robots.txt kept from being sent. */
export const FORBIDDEN: Answer = { fault: 'robots', head: null };

/** Some sites send every request to one page while they are closed. */
function isHoldingRedirect(head: Head): boolean {
  if (head.status !== 302 && head.status !== 303 && head.status !== 307) return false;
  return HOLDING_PAGE.test(header(head, 'location')?.split('?', 1)[0] ?? '');
}

export function troubleOf(answer: Answer): Trouble | null {
  if (answer.fault !== null) {
    if (OWN_FAULTS.includes(answer.fault)) return null;
    return OBSTACLES.includes(answer.fault) ? 'obstacle' : 'refusal';
  }
  const { head } = answer;
  if (isHoldingRedirect(head)) return 'obstacle';
  if (head.status < 400 || isMissing(head.status)) return null;
  const wantsLogIn = head.status === 401 || head.status === 407;
  return wantsLogIn || (requestedWait(answer) ?? 0) > LONGEST_GENTLE_WAIT_MS ? 'obstacle' : 'refusal';
}

/** Whether no server was there to judge the request. */
export function isUnreached({ fault, head }: Answer): boolean {
  return head ? head.status === 429 && fault === null : UNREACHED.test(fault ?? '');
}

export function asksForLess({ head }: Answer): boolean {
  return head !== null && (head.status === 429 || isOverload(head.status));
}

/** S3 answers 403 for a missing file unless the bucket may be listed. A firewall in front of it sends neither header. */
export function isNotInBucket({ head }: Answer): boolean {
  return head?.status === 403 && (header(head, 'server') === 'AmazonS3' || Boolean(header(head, 'x-amz-request-id')));
}
