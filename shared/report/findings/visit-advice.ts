import type { Entry } from '../../model/entry.ts';
import type { Finding } from '../../model/finding.ts';
import { remark } from '../../rules/advice/advice.ts';
import type { JoinedCrawl } from '../../rules/rule.ts';
import { ADVICE } from '../../rules/rules.ts';
import type { ReportJob } from '../report-job.ts';

const VISIT_ADVICE = ADVICE.filter(({ checkVisit }) => checkVisit);

/** One of the site's own pages or files, and not its answer to a missing one. */
export function isLive({ urls, state }: ReportJob, number: number): boolean {
  return urls.isSite(number) && urls.outcome(number) === 'ok' && state.suspected.get(number) === 0;
}

/** Advice on a URL itself has no other place. */
export function adviceOn(url: string, type: string, detail: string, file?: string): Finding {
  return { type, ...remark(url, detail), page: url, file, line: 1, text: '' };
}

export function visitAdvice(job: ReportJob, crawl: JoinedCrawl, entry: Entry): Finding[] {
  const { taskId, page, links, source } = entry;
  // A page without a list of links is one that was not chosen for checking.
  if (!isLive(job, taskId) || (page && !links) || entry.viewOf !== undefined) return [];
  const findings: Finding[] = [];
  for (const { id, checkVisit } of VISIT_ADVICE) {
    const detail = checkVisit?.(crawl, taskId, entry);
    if (detail) findings.push(adviceOn(crawl.url(taskId), id, detail, source?.isRewrite ? undefined : source?.file));
  }
  return findings;
}
