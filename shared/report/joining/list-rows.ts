import type { ListRow, RowEnd } from '../../model/url-list.ts';
import { NO_URL } from '../../model/url-number.ts';
import { isOpen } from '../comparing/page-fates.ts';
import { isAcceptedUrl } from '../findings/accepted-urls.ts';
import type { ReportJob } from '../report-job.ts';
import { isGap } from './coverage.ts';

const withFragment = (url: string, fragment?: string): string => (fragment ? `${url}#${fragment}` : url);

/** Follows a row of the list through the redirects that the check met. */
export function endOfRow({ urls, state }: ReportJob, row: ListRow): RowEnd {
  const first = urls.find(row.url);
  const end = urls.end(first);
  const redirects = [...new Set(urls.hops(first))].filter((hop) => urls.redirectsTo(hop) !== NO_URL);
  const fragment = redirects.reduce((kept, hop) => state.fragments.landings.fragmentSetBy(hop) ?? kept, row.fragment);
  // A redirect stands for its end, unless it has a verdict of its own, as one to a log-in has.
  const judged = urls.outcome(first) === 'redirect' ? end : first;
  const outcome = urls.outcome(judged);
  const reason = urls.reason(judged);
  return {
    row,
    url: withFragment(row.url, row.fragment),
    status: urls.status(first),
    hops: redirects.length,
    lastUrl: end === NO_URL || reason === 'redirect-loop' ? null : withFragment(urls.url(end), fragment),
    lastStatus: urls.status(end),
    outcome: outcome === 'redirect' ? 'ok' : outcome,
    reason,
    isKnown: !isOpen(outcome),
  };
}

/** Counts some of a list's rows, which follow each other, as seen or unseen, and writes where they end. */
export function readListRows(job: ReportJob, indexes: number[]): void {
  const { urls, state, subject } = job;
  if (!subject.list) return;
  const { rows, malformed } = subject.list;
  const ends = indexes.map((index) => endOfRow(job, rows[index] as ListRow));
  for (const end of ends) {
    const first = urls.find(end.row.url);
    const isCounted = [first, urls.end(first)].some((number) => number !== NO_URL && isGap(urls, number));
    state.coverage.rows.see(end, { isSite: urls.isSite(first), isCounted, isAccepted: isAcceptedUrl(job, first) });
  }
  const [start = 0] = indexes;
  const [from, to] = [start && (rows[start]?.line ?? 0), rows[start + ends.length]?.line ?? Number.POSITIVE_INFINITY];
  const between = malformed.filter(({ line }) => line >= from && line < to);
  state.outputs.add((writer) => writer.rowEnds?.(ends, between, start === 0));
}
