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
    await giveUpIfOrphan(cloud, record).catch((error) => faults.push(error));
  }
  if (faults.length > 0) throw new AggregateError(faults, `${faults.length} crawls could not be swept: ${faults[0]}`);
}

/** Fails a crawl that can't have a report, stops its workers and frees its hosts. */
export async function giveUp(cloud: Cloud, crawlId: string): Promise<void> {
  const record = await cloud.registry.find(crawlId);
  if (record?.state === 'running') await closeCrawl(cloud, record, { error: FAULT_MESSAGE });
}

async function giveUpIfOrphan(cloud: Cloud, { id, startedAt, updatedAt }: CrawlRecord): Promise<void> {
  const now = cloud.clock.now();
  const longest = (cloud.deployment.ceilings.maxTime + REPORT_GRACE_SECONDS) * 1000;
  if (now > Date.parse(startedAt) + longest) return giveUp(cloud, id);
  const status = await cloud.executions.statusOf(id);
  const isSettled = now > Date.parse(updatedAt) + SETTLING_MS;
  if (status === 'broken' || (status !== 'running' && isSettled)) await giveUp(cloud, id);
}
