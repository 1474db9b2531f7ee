import { secretsKey } from '../../aws/bucket-layout.ts';
import type { Batch, BatchEnd } from '../../model/batch.ts';
import type { Secrets } from '../../settings/settings.ts';
import type { CrawlSpec } from '../../settings/spec.ts';
import { runLeasedBatch } from '../../worker/leased-batch.ts';
import type { Cloud } from '../cloud.ts';
import { RenewingLedger } from './renewing-ledger.ts';

export type FetchBatch = (batch: Batch, deadline: number) => Promise<BatchEnd>;

/** `null` if the crawl's secrets are gone, as they are once it is over. */
export async function batchFetcher(cloud: Cloud, spec: CrawlSpec): Promise<FetchBatch | null> {
  const secrets = await secretsOf(cloud, spec);
  if (!secrets) return null;
  const plain = cloud.backendOf(spec.id);
  const backend = { ...plain, ledger: new RenewingLedger(plain.ledger, cloud.deployment.tuning.heartbeatSeconds) };
  return (batch, deadline) => runLeasedBatch(batch, backend, spec, secrets, { deadline });
}

async function secretsOf(cloud: Cloud, spec: CrawlSpec): Promise<Secrets | null> {
  if (!spec.loggedIn) return { headers: {}, logins: {} };
  const sealed = await cloud.store.read(secretsKey(spec.id));
  return sealed && cloud.secretBox.open(sealed, spec.settings.urls);
}
