import { createHash } from 'node:crypto';
import type { RunScope } from '../report/likeness.ts';
import { reachOf } from '../report/reach.ts';
import { lockedHosts } from './admission.ts';
import type { Opening } from './crawl-record.ts';
import { beginRun } from './life-cycle.ts';
import type { Cloud } from './ports.ts';
import type { Sealed } from './sealed-secrets.ts';
import type { Choice } from './site.ts';
import { SiteBook } from './sites/site-book.ts';
import { siteNameOf, withSiteRules } from './sites/site-record.ts';
import { firstState } from './steps/execution-state.ts';
import { secretsKey, webhookKey } from './store-layout.ts';
import { copyReport } from './stored-report.ts';

export interface CrawlOrder extends RunScope, Choice, Sealed {
  id: string;
  schedule?: string;
}

export type Start = Opening | { result: 'clash' };

/** Safe to repeat: a second call with the same id completes what the first one left undone, and starts nothing more. */
export async function startCrawl(cloud: Cloud, order: CrawlOrder): Promise<Start> {
  const { id, settings: given, sealedSecrets, loggedIn, list, baseline, notes, schedule } = order;
  const hasSealedSecrets = sealedSecrets !== null;
  const now = new Date(cloud.clock.now()).toISOString();
  // A schedule's baseline moves on between two deliveries of one firing.
  const request = JSON.stringify([given, hasSealedSecrets, schedule ?? baseline?.id, ...(list ? [list] : [])]);
  const requestHash = createHash('sha256').update(request).digest('base64url');
  const settings = withSiteRules(given, await new SiteBook(cloud.store).find(siteNameOf(given.urls[0] ?? '')));
  const opening = await cloud.registry.open({
    id,
    state: 'running',
    url: settings.urls[0] ?? '',
    hosts: lockedHosts(settings.urls),
    only: list && 'list',
    reach: reachOf({ settings, loggedIn, list }),
    schedule,
    baseline: baseline?.id,
    startedAt: now,
    updatedAt: now,
    progress: { done: 0, queued: (list?.rows ?? settings.urls).length, dead: 0 },
    requestHash,
  });
  if (opening.result === 'busy') return opening;
  // The id belongs to a crawl with other settings.
  if (opening.record.requestHash !== requestHash) return { result: 'clash' };
  if (opening.record.state !== 'running') return opening;

  if (sealedSecrets) await cloud.store.write(secretsKey(id), sealedSecrets);
  if (order.sealedWebhook) await cloud.store.write(webhookKey(id), order.sealedWebhook);
  const { startedAt, baseline: pagesFrom } = opening.record;
  const { allowedRanges } = cloud.deployment;
  const spec = { id, startedAt, settings, loggedIn, list, notes, pagesFrom, hasSealedSecrets, allowedRanges };
  const kept = baseline?.id === pagesFrom ? baseline : undefined;
  await beginRun(cloud.backendOf(id), spec, kept, (...files) => copyReport(cloud.store, ...files));
  await cloud.executions.start(firstState(id));
  if (opening.result === 'opened') cloud.log.info('crawl started', { crawlId: id, hosts: opening.record.hosts });
  return opening;
}
