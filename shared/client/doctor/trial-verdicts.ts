import { isDeepStrictEqual } from 'node:util';
import type { StoredReport } from '../../format/report-format.ts';
import type { UrlRow } from '../../format/row-format.ts';
import { REASONS, type Reason } from '../../model/reason.ts';
import type { ApiReply } from '../../service/api/api-format.ts';
import { failed, passed, type Verdict, warned } from './check.ts';

export type Trial = ApiReply<'Trial'>;

/** A trial's crawl, as it was downloaded. */
export interface SampleReport {
  report: StoredReport;
  rows: UrlRow[];
  /** How many pages the archive gives back. */
  storedPages: number;
}

export const seeLogs = (functions: string, id: string): string => `Look for ${id} in the logs of ${functions}.`;

const NO_WORKER =
  "No worker took its batches in time. If other crawls are running, try again later, or raise maxWorkers. Otherwise check that the worker function's queue trigger is enabled, and that the account has Lambda concurrency to spare.";

function fixOf({ reason }: UrlRow, id: string): string {
  if (reason === 'max-time') return NO_WORKER;
  if (reason === 'render-failed' || reason === 'needs-browser')
    return 'Read the log of the render function, and deploy with a release of @sparticuz/chromium that runs on it.';
  return seeLogs('the plan and worker functions', id);
}

/** Whether the crawl found what the sample site is known to hold. */
export function crawlVerdict({ expected }: Trial, { report, rows, storedPages }: SampleReport): Verdict {
  const { id, counts, kinds, words, documentWords } = report;
  const unread = rows.find(({ internal, reason, status }) => internal && reason !== null && status !== 404);
  if (unread) {
    const why = REASONS[unread.reason as Reason] ?? unread.reason;
    return failed(`The sample site's ${new URL(unread.url).pathname} was not read. ${why}`, fixOf(unread, id));
  }
  const found = { dead: counts.dead, words, documentWords };
  const fix = seeLogs('the worker and report functions', id);
  if (!isDeepStrictEqual(found, expected))
    return failed(`The sample site has ${JSON.stringify(expected)}, and the report ${JSON.stringify(found)}.`, fix);
  if (storedPages !== kinds.html) return failed(`Of ${kinds.html} pages, the archive holds ${storedPages}.`, fix);
  const rendered = rows.some((row) => row.rendered) ? ', one in a browser,' : '';
  return passed(`The stack read ${kinds.html} sample pages${rendered} and a PDF, and the downloaded report is right.`);
}

/** The sample site links to the API itself. Any answer, as a rule a 403, shows that functions can reach a real host. */
export function networkVerdict({ allowedRanges }: Trial, { rows }: SampleReport): Verdict {
  const { status = null, reason = null } = rows.find(({ internal }) => !internal) ?? {};
  if (status !== null) return passed("A worker reached the API's host over the network.");
  if (reason === 'private-address')
    return { result: 'skipped', detail: "The API's own address is private, and the stack rightly did not request it." };
  const detail = `A worker could not reach the API's host. ${REASONS[reason as Reason] ?? ''}`.trim();
  const fix = "To reach public sites, give the functions' subnets a NAT gateway, and let DNS and HTTPS out.";
  // A stack for an intranet may have no way out on purpose.
  return allowedRanges.length > 0 ? warned(detail, fix) : failed(detail, fix);
}
