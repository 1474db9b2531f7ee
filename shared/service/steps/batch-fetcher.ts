import { secretsKey } from '../../aws/bucket-layout.ts';
import type { Batch } from '../../model/batch.ts';
import type { Secrets } from '../../settings/settings.ts';
import type { CrawlSpec } from '../../settings/spec.ts';
import { type BatchEnd, runLeasedBatch } from '../../worker/leased-batch.ts';
import type { Cloud } from '../cloud.ts';
import { RenewingLedger } from './renewing-ledger.ts';

export type FetchBatch = (batch: Batch, deadline: number) => Promise<BatchEnd>;

/** `null` if the crawl's secrets are gone, as they are once it is over. */
export async function batchFetcher(cloud: Cloud, spec: CrawlSpec): Promise<FetchBatch | null> {
  const secrets = await secretsOf(cloud, spec);
  if (!secrets) return null;
  const plain = cloud.homeOf(spec.id);
  const home = { ...plain, ledger: new RenewingLedger(plain.ledger, cloud.deployment.tuning.heartbeatSeconds) };
  return (batch, deadline) => runLeasedBatch(batch, home, spec, secrets, { deadline });
}

async function secretsOf(cloud: Cloud, spec: CrawlSpec): Promise<Secrets | null> {
  if (!spec.loggedIn) return { headers: {}, logins: {} };
  const sealed = await cloud.store.read(secretsKey(spec.id));
  return sealed && cloud.secretBox.open(sealed, spec.settings.urls);
}
