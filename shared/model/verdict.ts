import { isMissing } from './answer.ts';
import { DEAD_REASONS, type Reason, SKIPPED_REASONS, UNSURE_REASONS } from './reason.ts';

export const OUTCOMES = ['ok', 'redirect', 'dead', 'unsure', 'skipped'] as const;
export type Outcome = (typeof OUTCOMES)[number];

export interface Verdict {
  outcome: Outcome;
  reason: Reason | null;
}

/** `guest`: the link held a password, which is not kept, so a refusal proves nothing. */
export type Standing = 'site' | 'guest' | 'other-site';

/** What is known of a URL. A worker knows its answer; Report adds what the whole crawl has shown. */
export interface Evidence {
  /** What kept it from being requested, answered or read. */
  cause?: Reason | null;
  status?: number | null;
  standing?: Standing;
  /** Why the answer may not be the URL's own. */
  doubt?: Reason | null;
  isRedirect?: boolean;
  /** The verdict on the URL where its redirects end. */
  end?: Verdict;
}

function outcomeOf(cause: Reason): Outcome {
  if (cause in UNSURE_REASONS) return 'unsure';
  if (cause in SKIPPED_REASONS) return 'skipped';
  if (cause in DEAD_REASONS) return 'dead';
  return cause === 'other-scheme' ? 'redirect' : 'ok';
}

/** The only source of a URL's outcome. */
export function verdictOf({ cause, status, standing = 'site', doubt, isRedirect, end }: Evidence): Verdict {
  if (doubt) return { outcome: 'unsure', reason: doubt };
  if (cause && cause !== 'http-error') return { outcome: outcomeOf(cause), reason: cause };
  if (end?.outcome === 'dead')
    return { outcome: 'dead', reason: end.reason === 'redirect-loop' ? end.reason : 'redirect-to-dead' };
  if (isRedirect) return { outcome: 'redirect', reason: null };
  if (!status || status < 400) return { outcome: 'ok', reason: null };
  if (status === 429) return { outcome: 'unsure', reason: 'rate-limited' };
  if (status === 407) return { outcome: 'unsure', reason: 'proxy-failure' };
  if (status === 401 || (standing !== 'site' && (status === 403 || status === 999)))
    return { outcome: 'unsure', reason: 'access-denied' };
  // Other sites answer robots with all kinds of errors that no visitor meets.
  const isCertain = standing !== 'other-site' || isMissing(status) || status === 500;
  return { outcome: isCertain ? 'dead' : 'unsure', reason: 'http-error' };
}
