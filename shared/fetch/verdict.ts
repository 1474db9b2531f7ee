import { type Answer, type Head, header, isMissing } from '../model/answer.ts';
import { keptFragment } from '../model/link-list.ts';
import type { Reason } from '../model/reason.ts';
import type { Outcome } from '../model/visit.ts';
import { isBotWall } from './bot-wall.ts';
import { meansDead } from './faults.ts';
import { LONGEST_GENTLE_WAIT_MS, requestedWait } from './retry-policy.ts';

export interface Verdict {
  outcome: Outcome;
  reason: Reason | null;
  redirectsTo: string | null;
  redirectFragment?: string;
}

const verdict = (outcome: Outcome, reason: Reason | null = null): Verdict => ({ outcome, reason, redirectsTo: null });

/** `guest`: the link held a password, which is not kept, so a refusal proves nothing. */
export type Standing = 'site' | 'guest' | 'other-site';

/** What a final answer says of a URL. */
export function judge(answer: Answer, url: URL, standing: Standing = 'site'): Verdict {
  if (answer.fault === 'private-address') return verdict('skipped', answer.fault);
  if (answer.fault !== null) return verdict(meansDead(answer.fault) ? 'dead' : 'unsure', answer.fault);

  const { status } = answer.head;
  if (isBotWall(answer.head, answer.body)) return verdict('unsure', 'bot-wall');
  if (status < 300) return verdict('ok');
  if (status < 400) return judgeRedirect(answer.head, url);
  if (status === 429) return verdict('unsure', 'rate-limited');
  if (status === 407) return verdict('unsure', 'proxy-failure');
  if ((requestedWait(answer) ?? 0) > LONGEST_GENTLE_WAIT_MS) return verdict('unsure', 'retry-later');
  if (status === 401 || (standing !== 'site' && (status === 403 || status === 999)))
    return verdict('unsure', 'access-denied');
  // Other sites answer robots with all kinds of errors that no visitor meets.
  const isCertain = standing !== 'other-site' || isMissing(status) || status === 500;
  return verdict(isCertain ? 'dead' : 'unsure', 'http-error');
}

function judgeRedirect(head: Head, url: URL): Verdict {
  const location = header(head, 'location');
  if (location === undefined || head.status === 304) return verdict('unsure', 'bad-reply');
  // Browsers send the header's bytes back as they came, whatever charset they are in.
  const escaped = location.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);
  if (!URL.canParse(escaped, url.href)) return verdict('dead', 'bad-redirect');
  const target = new URL(escaped, url);
  if (target.protocol !== 'http:' && target.protocol !== 'https:') return verdict('redirect', 'other-scheme');
  // Even an empty one replaces the link's (Fetch, "location URL").
  const redirectFragment = location.includes('#') ? keptFragment(target.hash.slice(1)) : undefined;
  Object.assign(target, { username: '', password: '', hash: '' });
  return { outcome: 'redirect', reason: null, redirectsTo: target.href, redirectFragment };
}
