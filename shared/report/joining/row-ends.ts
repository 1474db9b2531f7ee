import type { ListRow, RowEnd } from '../../model/url-list.ts';
import { NO_URL } from '../../plan/url-table.ts';
import { isOpen } from '../comparing/page-fates.ts';
import type { ReportJob } from '../report-job.ts';

const withFragment = (url: string, fragment?: string): string => (fragment ? `${url}#${fragment}` : url);

/** Follows a row of the list through the redirects that the check met. */
export function endOfRow({ crawl: { urls }, verdicts, state }: ReportJob, row: ListRow): RowEnd {
  const first = urls.find(row.url);
  const end = verdicts.end(first);
  const redirects = [...new Set(verdicts.hops(first))].filter((hop) => urls.redirectsTo(hop) !== NO_URL);
  const fragment = redirects.reduce((kept, hop) => state.fragments.landings.fragmentSetBy(hop) ?? kept, row.fragment);
  // A redirect stands for its end, unless it has a verdict of its own, as one to a log-in has.
  const judged = verdicts.outcome(first) === 'redirect' ? end : first;
  const outcome = verdicts.outcome(judged);
  const reason = verdicts.reason(judged);
  return {
    row,
    url: withFragment(row.url, row.fragment),
    status: urls.status.get(first) || null,
    hops: redirects.length,
    lastUrl: end === NO_URL || reason === 'redirect-loop' ? null : withFragment(urls.url(end), fragment),
    lastStatus: urls.status.get(end) || null,
    outcome: outcome === 'redirect' ? 'ok' : outcome,
    reason,
    isKnown: !isOpen(outcome),
  };
}
