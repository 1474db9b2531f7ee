import { createHash } from 'node:crypto';
import type { UrlList } from '../model/url-list.ts';
import { reusesPages, type Settings } from '../settings/settings.ts';
import { saveSpec } from '../storage/scratch.ts';
import { lockedHosts } from './admission.ts';
import type { Opening } from './crawl-record.ts';
import type { Cloud } from './ports.ts';
import { keepBaseline, type StackBaseline } from './stack-baseline.ts';
import { firstState } from './steps/execution-state.ts';
import { secretsKey, webhookKey } from './store-layout.ts';

export interface CrawlOrder {
  id: string;
  settings: Settings;
  sealedSecrets: Uint8Array | null;
  sealedWebhook: Uint8Array | null;
  loggedIn: boolean;
  list?: UrlList;
  baseline?: StackBaseline;
  /** Why a baseline was passed over. */
  notes?: string[];
  schedule?: string;
}

/** `clash`: the id belongs to a crawl with other settings. */
export type Start = Opening | { result: 'clash' };

/** Safe to repeat: a second call with the same id completes what the first one left undone, and starts nothing more. */
export async function startCrawl(cloud: Cloud, order: CrawlOrder): Promise<Start> {
  const { id, settings, sealedSecrets, loggedIn, list, baseline, schedule } = order;
  const now = new Date(cloud.clock.now()).toISOString();
  // A schedule's baseline moves on between two deliveries of one firing.
  const request = JSON.stringify([settings, sealedSecrets !== null, schedule ?? baseline?.id, ...(list ? [list] : [])]);
  const requestHash = createHash('sha256').update(request).digest('base64url');
  const opening = await cloud.registry.open({
    id,
    state: 'running',
    url: settings.urls[0] ?? '',
    hosts: lockedHosts(settings.urls),
    schedule,
    baseline: baseline?.id,
    startedAt: now,
    updatedAt: now,
    progress: { done: 0, queued: (list?.rows ?? settings.urls).length, dead: 0 },
    requestHash,
  });
  if (opening.result === 'busy') return opening;
  if (opening.record.requestHash !== requestHash) return { result: 'clash' };
  if (opening.record.state !== 'running') return opening;

  if (sealedSecrets) await cloud.store.write(secretsKey(id), sealedSecrets);
  if (order.sealedWebhook) await cloud.store.write(webhookKey(id), order.sealedWebhook);
  if (baseline && baseline.id === opening.record.baseline) await keepBaseline(cloud.store, baseline, id);
  await saveSpec(cloud.backendOf(id), {
    id,
    startedAt: opening.record.startedAt,
    settings,
    loggedIn,
    list,
    notes: order.notes,
    pagesFrom: reusesPages(settings) ? opening.record.baseline : undefined,
    hasSealedSecrets: sealedSecrets !== null,
    allowedRanges: cloud.deployment.allowedRanges,
  });
  await cloud.executions.start(firstState(id));
  if (opening.result === 'opened') cloud.log.info('crawl started', { crawlId: id, hosts: opening.record.hosts });
  return opening;
}
