import type { StoredReport } from '../format/report-format.ts';
import { openLinksOf } from '../report/link-figures.ts';
import { requestStop } from '../storage/scratch.ts';
import type { CrawlEnding, CrawlRecord } from './crawl-record.ts';
import type { Cloud } from './ports.ts';
import { followUp } from './schedules/follow-up.ts';
import { noteSkip } from './schedules/skip.ts';
import { forgetSecrets } from './sealed-secrets.ts';
import { tellStackNews } from './stack-news.ts';
import { isTrial } from './trial/trial-id.ts';

export const FAULT_MESSAGE = "The crawl ended with an error. The stack's logs have the cause.";

/** A crawl's report, or the reason why it has none. */
export type CrawlResult = StoredReport | { error: string };

/** Safe to repeat. */
export async function closeCrawl(cloud: Cloud, record: CrawlRecord, result: CrawlResult): Promise<void> {
  const { id, schedule, blockedBy } = record;
  const report = 'error' in result ? null : result;
  const ending: CrawlEnding = 'error' in result ? { state: 'failed', error: result.error } : endingOf(result);

  // Its workers may still be at the site.
  if (!report) await requestStop(cloud.backendOf(id), 'error');
  // The registry comes last: a crash before it repeats these steps, and one after it would lose them.
  if (schedule !== undefined && report && ending.state === 'done') await followUp(cloud, schedule, id, report);
  let notifyError: string | undefined;
  if (schedule !== undefined && blockedBy) await noteSkip(cloud, schedule, record.startedAt, blockedBy);
  else if (!isTrial(id)) notifyError = await tellStackNews(cloud, { ...record, ...ending }, report);
  await forgetSecrets(cloud, id);
  if (!(await cloud.registry.close(record, { ...ending, notifyError }))) return;

  cloud.log.info('crawl ended', { crawlId: id, ...ending });
  cloud.addMetric('CrawlsEnded', 1);
  cloud.addMetric('CrawlsFailed', ending.state === 'failed' ? 1 : 0);
  cloud.addMetric('CrawlFaults', ending.error === FAULT_MESSAGE ? 1 : 0);
  if (!report || isTrial(id)) return;
  cloud.addMetric('Urls', report.counts.urls + report.counts.external);
  cloud.addMetric('DeadUrls', report.counts.dead + report.counts.externalDead);
}

export function endingOf(report: StoredReport): CrawlEnding {
  const { stoppedBy, counts, whyInconclusive } = report;
  const figures = { stoppedBy, counts, deadLinks: openLinksOf(report, 'dead') };
  if (stoppedBy === 'error') return { state: 'failed', error: FAULT_MESSAGE, ...figures };
  if (stoppedBy === 'unreachable') return { state: 'failed', error: whyInconclusive, ...figures };
  return { state: stoppedBy === 'cancelled' ? 'cancelled' : 'done', ...figures };
}
