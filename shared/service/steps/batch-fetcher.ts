import { Network } from '../../fetch/network.ts';
import type { Batch, BatchEnd } from '../../model/batch.ts';
import type { CrawlSpec } from '../../settings/spec.ts';
import { loadSpec } from '../../storage/scratch.ts';
import { ScratchVersionError } from '../../storage/scratch-version.ts';
import { runLeasedBatch } from '../../worker/leased-batch.ts';
import { TaskRunner } from '../../worker/task-runner.ts';
import type { Cloud } from '../ports.ts';
import { sealedVault, secretsOf } from '../sealed-secrets.ts';
import { SampleSite } from '../trial/sample-site.ts';
import { isTrial } from '../trial/trial-id.ts';
import { renewingLedger } from './renewing-ledger.ts';

export type FetchBatch = (batch: Batch, deadline: number) => Promise<BatchEnd>;

/** `null` if the crawl's secrets are gone, as they are once it is over. */
export async function batchFetcher(cloud: Cloud, spec: CrawlSpec): Promise<FetchBatch | null> {
  const secrets = await secretsOf(cloud, spec);
  if (!secrets) return null;
  const plain = cloud.backendOf(spec.id);
  const ledger = renewingLedger(plain.ledger, cloud.clock, cloud.deployment.tuning.heartbeatSeconds);
  const vault = sealedVault(cloud, spec);
  const onReadError = (url: string, error: unknown): void => cloud.log.warn('a reader failed', { url, error });
  return (batch, deadline) =>
    runLeasedBatch(batch, { ...plain, ledger }, spec, secrets, {
      deadline,
      vault,
      onReadError,
      renderer: cloud.renderer,
      transport: isTrial(spec.id)
        ? new SampleSite(Boolean(cloud.deployment.ceilings.canRender), new Network(spec))
        : undefined,
    });
}

/** Safe to repeat. Gives why the crawl's log-in failed, or `null`. */
export async function logInOnStack(cloud: Cloud, spec: CrawlSpec): Promise<string | null> {
  const secrets = spec.settings.login === undefined ? null : await secretsOf(cloud, spec);
  if (!secrets) return null;
  const [transport, vault] = [new Network(spec), sealedVault(cloud, spec)];
  const runner = new TaskRunner({ backend: cloud.backendOf(spec.id), spec, secrets, transport, vault });
  try {
    return await runner.logIn();
  } finally {
    runner.end();
    await transport.close();
  }
}

/** A worker's step: it runs a batch, and wakes the crawl's execution if that waits for it. */
export async function workStep(cloud: Cloud, batch: Batch, deadline: number): Promise<BatchEnd> {
  // A batch is dropped if its crawl is gone, or was begun by another version, which Plan fails.
  const end = await loadSpec(cloud.backendOf(batch.crawlId))
    .then((spec) => spec && batchFetcher(cloud, spec))
    .then((fetchBatch) => fetchBatch?.(batch, deadline) ?? ('stopped' as const))
    .catch((error) => (error instanceof ScratchVersionError ? ('stopped' as const) : Promise.reject(error)));
  if (end === 'lane-busy') return end;
  // Without it the wait runs out by itself, so the batch need not fail.
  await cloud.wakeUps
    .send(batch.crawlId, batch.id, end !== 'handed-back')
    .catch((error) => cloud.log.warn('execution not woken', { error }));
  return end;
}
