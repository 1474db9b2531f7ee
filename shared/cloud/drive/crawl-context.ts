import { secretsKey } from '../../aws/bucket-layout.ts';
import { loadSpec } from '../../crawl/crawl-files.ts';
import type { CrawlSpec } from '../../crawl/spec.ts';
import type { Secrets } from '../../settings/settings.ts';
import type { Home } from '../../storage/ports.ts';
import type { Cloud } from '../cloud.ts';
import { RenewingLedger } from './renewing-ledger.ts';

/** What it takes to fetch for a crawl. */
export interface CrawlContext {
  home: Home;
  spec: CrawlSpec;
  secrets: Secrets;
}

/** `null` if the crawl's files are gone, as they are once it is over. */
export async function loadContext(cloud: Cloud, crawlId: string): Promise<CrawlContext | null> {
  const plain = cloud.homeOf(crawlId);
  const home = { ...plain, ledger: new RenewingLedger(plain.ledger, cloud.deployment.tuning.heartbeatSeconds) };
  const spec = await loadSpec(home);
  if (!spec) return null;
  if (!spec.loggedIn) return { home, spec, secrets: { headers: {}, logins: {} } };
  const sealed = await cloud.store.read(secretsKey(crawlId));
  return sealed && { home, spec, secrets: await cloud.secretBox.open(sealed, spec.settings.urls) };
}
