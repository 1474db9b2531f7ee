import { AddressGuard } from '../fetch/address-guard.ts';
import type { StoredReport } from '../format/report-format.ts';
import { deliver } from '../report/news/deliver.ts';
import { type News, newsOf, newsOfFailure } from '../report/news/news.ts';
import { notDelivered, notify } from '../report/news/notify.ts';
import type { Crawl } from './crawl-record.ts';
import type { Cloud } from './ports.ts';
import { noticeOf } from './schedules/notice.ts';
import { openWebhook } from './sealed-secrets.ts';
import { reportPrefix, toldKey, untoldPrefix, webhookKey } from './store-layout.ts';

/** Who has had a crawl's news. It is stored, so that a step that is run again tells nobody twice. */
interface Told {
  webhook?: true;
  topic?: true;
  notifyError?: string;
}

/** Sends an ended crawl's news to its webhook, and a schedule's to the topic. Gives the webhook's failure, if any. */
export async function tellNews(cloud: Cloud, crawl: Crawl, report: StoredReport | null): Promise<string | undefined> {
  const { store } = cloud;
  const { id, schedule, error } = crawl;
  const prefix = reportPrefix(id);
  const news = error ? newsOfFailure(crawl.url, error) : report && (await newsOf(report, { store, prefix }));
  if (crawl.state === 'cancelled') return undefined;
  const pointers: Record<string, string> = error
    ? { Details: `sitecensus show ${id}` }
    : { Report: `${store.addressOf(prefix)}report.html`, Download: `sitecensus fetch ${id}` };

  const told: Told = JSON.parse(String((await store.read(toldKey(id))) ?? '{}'));
  const note = (more: Told): Promise<void> =>
    store.write(toldKey(id), Buffer.from(JSON.stringify(Object.assign(told, more))));
  const sealed = told.webhook ? null : await store.read(webhookKey(id));
  if (sealed) {
    const fresh = news ? { at: crawl.startedAt, news, pointers } : undefined;
    const untold = { store, prefix: untoldPrefix(crawl.url, schedule) };
    const notifyError = await deliver(untold, fresh, (one, more) => post(cloud, id, sealed, one, more));
    await note({ webhook: true, notifyError });
  }
  if (news && schedule !== undefined && !told.topic) {
    await cloud.notices.publish(noticeOf(schedule, news, pointers, told.notifyError));
    await note({ topic: true });
  }
  return told.notifyError;
}

async function post(
  cloud: Cloud,
  crawlId: string,
  sealed: Buffer,
  news: News,
  pointers: Record<string, string>,
): Promise<string | undefined> {
  const posting = { guard: new AddressGuard(cloud.deployment.allowedRanges), clock: cloud.clock };
  const notifyError = await openWebhook(cloud, sealed).then(
    (webhook) => notify(webhook, news, pointers, posting),
    (error: Error) => notDelivered(`its URL could not be decrypted (${error.name})`),
  );
  if (!notifyError) return undefined;
  cloud.log.warn('webhook failed', { crawlId, notifyError });
  cloud.addMetric('WebhookFailures', 1);
  return notifyError;
}
