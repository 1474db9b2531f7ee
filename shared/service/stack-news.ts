import { AddressGuard } from '../fetch/address-guard.ts';
import type { StoredReport } from '../format/report-format.ts';
import { tellNews, type Webhook } from '../report/news/deliver.ts';
import type { Crawl } from './crawl-record.ts';
import type { Cloud } from './ports.ts';
import { noticeOf } from './schedules/notice.ts';
import { FOR_WEBHOOKS } from './sealed-secrets.ts';
import { reportPrefix, toldKey, untoldPrefix, webhookKey } from './store-layout.ts';

/** Who has had a crawl's news. It is stored, so that a step that is run again tells nobody twice. */
interface Told {
  webhook?: true;
  topic?: true;
  notifyError?: string;
}

/** Sends an ended crawl's news to its webhook, and a schedule's to the topic. Gives the webhook's failure, if any. */
export async function tellStackNews(
  cloud: Cloud,
  crawl: Crawl,
  report: StoredReport | null,
): Promise<string | undefined> {
  const { store } = cloud;
  const { id, schedule, error = '' } = crawl;
  const prefix = reportPrefix(id);
  const result = report && !error ? { report, folder: { store, prefix } } : { site: crawl.url, error };
  const commands = error ? { Details: `sitecensus show ${id}` } : { Download: `sitecensus fetch ${id}` };
  const pointers = {
    ...(!error && { Report: `${store.addressOf(prefix)}report.html` }),
    ...(!cloud.deployment.ceilings.isLocal && commands),
  } as Record<string, string>;

  const told: Told = JSON.parse(String((await store.read(toldKey(id))) ?? '{}'));
  const note = (more: Told): Promise<void> =>
    store.write(toldKey(id), Buffer.from(JSON.stringify(Object.assign(told, more))));
  const sealed = told.webhook ? null : await store.read(webhookKey(id));
  const webhook: Webhook | null = sealed && {
    url: () =>
      cloud.secretBox
        .open<string>(sealed, FOR_WEBHOOKS)
        .catch(({ name }) => ({ cause: `its URL could not be decrypted (${name})` })),
    untold: { store, prefix: untoldPrefix(crawl.url, schedule) },
    at: crawl.startedAt,
    posting: { guard: new AddressGuard(cloud.deployment.allowedRanges), clock: cloud.clock },
    onRefusal(notifyError) {
      cloud.log.warn('webhook failed', { crawlId: id, notifyError });
      cloud.addMetric('WebhookFailures', 1);
    },
  };
  const { news, notifyError } = await tellNews({ ...result, pointers }, webhook ?? undefined);
  if (webhook) await note({ webhook: true, notifyError });
  if (news && schedule !== undefined && !told.topic) {
    await cloud.notices.publish(noticeOf(schedule, news, pointers, told.notifyError));
    await note({ topic: true });
  }
  return told.notifyError;
}
