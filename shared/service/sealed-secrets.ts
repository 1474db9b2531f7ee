import type { CookieVault } from '../model/ports.ts';
import { checkedWebhook, hasSecrets, type ParsedSettings, type Secrets } from '../settings/settings.ts';
import type { CrawlSpec } from '../settings/spec.ts';
import type { Cloud } from './ports.ts';
import { cookiesPrefix, secretsKey, webhookKey } from './store-layout.ts';

const NO_SECRETS: Secrets = { headers: {}, logins: {}, params: [] };

/** What is sealed for a crawl. Schedules outlive releases, so any part may be missing. */
export interface SealedSecrets extends Partial<Secrets> {
  /** More of them, in base64, that were sealed for the start URLs before those were redacted. */
  inner?: { sealed: string; startUrls: string[] };
}

/** `null` if the crawl's secrets are gone, as they are once it is over. */
export async function secretsOf({ store, secretBox }: Cloud, spec: CrawlSpec): Promise<Secrets | null> {
  if (!spec.hasSealedSecrets) return NO_SECRETS;
  const sealed = await store.read(secretsKey(spec.id));
  if (!sealed) return null;
  const { inner, ...outer } = await secretBox.open<SealedSecrets>(sealed, spec.settings.urls);
  const more = inner && (await secretBox.open<SealedSecrets>(Buffer.from(inner.sealed, 'base64'), inner.startUrls));
  return { ...NO_SECRETS, ...more, ...outer };
}

/** Carries the start URLs' cookies from the function that met them to all others. */
export function sealedVault({ store, secretBox }: Cloud, { id, settings }: CrawlSpec): CookieVault {
  return {
    async read(key) {
      const sealed = await store.read(cookiesPrefix(id) + key);
      return sealed && secretBox.open<string>(sealed, settings.urls);
    },
    write: async (key, json) => store.write(cookiesPrefix(id) + key, await secretBox.seal(json, settings.urls)),
  };
}

/** Webhooks are sealed for this in place of start URLs, so that a role can be let open them and no log-in. */
export const FOR_WEBHOOKS = ['webhook'];

export type Sealed = Record<'sealedSecrets' | 'sealedWebhook', Uint8Array | null>;

/** Seals an admitted request's secrets, and its webhook. */
export async function seal({ secretBox }: Cloud, { settings, secrets }: ParsedSettings, request = {}): Promise<Sealed> {
  const webhook = checkedWebhook(Reflect.get(request, 'notify'));
  return {
    sealedSecrets: hasSecrets(secrets) ? await secretBox.seal(secrets, settings.urls) : null,
    sealedWebhook: webhook === undefined ? null : await secretBox.seal(webhook, FOR_WEBHOOKS),
  };
}

export async function forgetSecrets({ store }: Cloud, crawlId: string): Promise<void> {
  await store.remove([secretsKey(crawlId), webhookKey(crawlId), ...(await store.list(cookiesPrefix(crawlId)))]);
}
