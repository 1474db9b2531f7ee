import { MetricUnit } from '@aws-lambda-powertools/metrics';
import { secretsKey } from '../aws/bucket-layout.ts';
import type { Report } from '../report/report-format.ts';
import type { Cloud } from './cloud.ts';
import type { CrawlEnding, CrawlRecord } from './crawl-record.ts';
import { followUp } from './schedules/follow-up.ts';

export const FAULT_MESSAGE = "The crawl ended with an error. The stack's logs have the cause.";

/** Ends a crawl with its report, or with the reason why it has none. Safe to repeat. */
export async function closeCrawl(cloud: Cloud, record: CrawlRecord, result: Report | { error: string }): Promise<void> {
  const report = 'error' in result ? null : result;
  const ending: CrawlEnding = 'error' in result ? { state: 'failed', error: result.error } : endingOf(result);

  // The registry comes last: a crash before it repeats these steps, and one after it would lose them.
  await cloud.store.remove([secretsKey(record.id)]);
  if (record.schedule !== undefined) await followUp(cloud, record.schedule, { ...record, ...ending }, report);
  if (!(await cloud.registry.close(record, ending))) return;

  cloud.log.info('crawl ended', { crawlId: record.id, ...ending });
  cloud.metrics.addMetric('CrawlsEnded', MetricUnit.Count, 1);
  cloud.metrics.addMetric('CrawlsFailed', MetricUnit.Count, ending.state === 'failed' ? 1 : 0);
  cloud.metrics.addMetric('CrawlFaults', MetricUnit.Count, ending.error === FAULT_MESSAGE ? 1 : 0);
  if (!report) return;
  cloud.metrics.addMetric('Urls', MetricUnit.Count, report.counts.urls + report.counts.external);
  cloud.metrics.addMetric('DeadUrls', MetricUnit.Count, report.counts.dead + report.counts.externalDead);
}

function endingOf({ stoppedBy, counts }: Report): CrawlEnding {
  if (stoppedBy === 'error') return { state: 'failed', error: FAULT_MESSAGE, stoppedBy, counts };
  return { state: stoppedBy === 'cancelled' ? 'cancelled' : 'done', stoppedBy, counts };
}
