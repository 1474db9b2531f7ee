import { closeCrawl, FAULT_MESSAGE } from './close-crawl.ts';
import type { CrawlRecord } from './crawl-record.ts';
import { REPORT_GRACE_SECONDS } from './deployment.ts';
import type { Cloud } from './ports.ts';

/** An execution takes a moment to start, and another to show. */
const SETTLING_MS = 120_000;

/** Fails the crawls that nothing drives any more: a state machine can't catch its own time-out, or being stopped. */
export async function sweep(cloud: Cloud): Promise<void> {
  const faults: unknown[] = [];
  for await (const record of cloud.registry.running()) {
    try {
      if (await isOrphan(cloud, record)) await giveUp(cloud, record.id);
    } catch (error) {
      faults.push(error);
    }
  }
  if (faults.length > 0) throw new AggregateError(faults, `${faults.length} crawls could not be swept: ${faults[0]}`);
}

/** Fails a crawl that can't have a report, stops its workers and frees its hosts. */
export async function giveUp(cloud: Cloud, crawlId: string): Promise<void> {
  const record = await cloud.registry.find(crawlId);
  if (record?.state === 'running') await closeCrawl(cloud, record, { error: FAULT_MESSAGE });
}

async function isOrphan(cloud: Cloud, record: CrawlRecord): Promise<boolean> {
  const now = cloud.clock.now();
  const longest = (cloud.deployment.ceilings.maxTime + REPORT_GRACE_SECONDS) * 1000;
  if (now > Date.parse(record.startedAt) + longest) return true;
  const status = await cloud.executions.statusOf(record.id);
  return status === 'broken' || (status !== 'running' && now > Date.parse(record.updatedAt) + SETTLING_MS);
}
