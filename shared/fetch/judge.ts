import { type Answer, type Head, header } from '../model/answer.ts';
import { keptFragment } from '../model/link-list.ts';
import { type Evidence, type Standing, type Verdict, verdictOf } from '../model/verdict.ts';
import type { Visit } from '../model/visit.ts';
import { LONGEST_GENTLE_WAIT_MS, requestedWait } from './retry-policy.ts';

type Redirect = Pick<Visit, 'redirectsTo' | 'redirectFragment'>;

/** What a final answer says of a URL. */
export function judge(answer: Answer, url: URL, standing: Standing = 'site'): Verdict & Redirect {
  const evidence = evidenceIn(answer, url);
  evidence.standing = standing;
  const { outcome, reason } = verdictOf(evidence);
  return { outcome, reason, redirectsTo: evidence.redirectsTo ?? null, redirectFragment: evidence.redirectFragment };
}

function evidenceIn(answer: Answer, url: URL): Evidence & Partial<Redirect> {
  // As a fault, this is an error that no control could confirm.
  if (answer.fault === 'http-error') return { doubt: answer.fault };
  if (answer.fault !== null) return { cause: answer.fault };
  const { status } = answer.head;
  if (status >= 300 && status < 400) return redirectIn(answer.head, url);
  const willPass = status !== 429 && (requestedWait(answer) ?? 0) > LONGEST_GENTLE_WAIT_MS;
  return { status, cause: willPass ? 'retry-later' : null };
}

function redirectIn(head: Head, url: URL): Evidence & Partial<Redirect> {
  const location = header(head, 'location');
  if (location === undefined || head.status === 304) return { cause: 'bad-reply' };
  // Browsers send the header's bytes back as they came, whatever charset they are in.
  const escaped = location.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);
  const target = URL.parse(escaped, url.href);
  if (!target) return { cause: 'bad-redirect' };
  if (target.protocol !== 'http:' && target.protocol !== 'https:') return { cause: 'other-scheme' };
  // Even an empty one replaces the link's (Fetch, "location URL").
  const redirectFragment = location.includes('#') ? keptFragment(target.hash.slice(1)) : undefined;
  Object.assign(target, { username: '', password: '', hash: '' });
  return { isRedirect: true, redirectsTo: target.href, redirectFragment };
}
