import { hash } from 'node:crypto';
import * as z from 'zod';
import { postToWebhook } from '../../fetch/webhook.ts';
import type { StoredReport } from '../../format/report-format.ts';
import type { Folder } from '../../model/ports.ts';
import { moment } from '../wording.ts';
import { chatMessage } from './chat-forms.ts';
import { type News, newsOf, newsOfFailure, newsSchema } from './news.ts';

/** The folder in which news waits that a webhook did not take. */
export const UNTOLD = 'untold-news/';

const messageSchema = z.object({ at: z.iso.datetime(), news: newsSchema, pointers: z.record(z.string(), z.string()) });

/** It holds only what a report or an error message shows, and nothing of the webhook. */
type Message = z.infer<typeof messageSchema>;

/** How a run ended: with its report, or with the reason why its audit of `site` failed. */
export type Ending = Pick<Message, 'pointers'> &
  ({ report: StoredReport; folder: Folder } | { site: string; error: string });

export interface Webhook {
  /** Gives the reason if it is not to be had. */
  url(): Promise<string | { cause: string }>;
  /** Where news waits that it did not take. */
  untold: Folder;
  /** Since when this run's news would be said to wait. */
  at: string;
  posting: Parameters<typeof postToWebhook>[2];
  onRefusal(notifyError: string): void;
  /** Puts a fault of the store into words. Without it, that is thrown. */
  excuse?(error: NodeJS.ErrnoException): string;
}

export const notDelivered = (cause: string): string => `The news did not reach the webhook: ${cause}.`;

export const shortDigest = (value: unknown): string => hash('sha256', JSON.stringify(value)).slice(0, 16);

/** Works out an ended run's news and posts it. */
export async function tellNews(ending: Ending, webhook?: Webhook): Promise<{ news?: News; notifyError?: string }> {
  // Whoever cancelled it knows. Such runs become no baseline, so the next one tells what they found.
  if ('report' in ending && ending.report.stoppedBy === 'cancelled') return {};
  const news =
    'report' in ending ? await newsOf(ending.report, ending.folder) : newsOfFailure(ending.site, ending.error);
  const fresh = news && webhook && { at: webhook.at, news, pointers: ending.pointers };
  const notifyError = webhook && (await deliver(webhook, fresh).catch(webhook.excuse));
  return news || notifyError ? { news, notifyError } : {};
}

/** Posts the news that waits, oldest first, and then this run's. What is not taken waits for the next run. */
async function deliver(webhook: Webhook, fresh: Message | undefined): Promise<string | undefined> {
  const { untold } = webhook;
  const { store, prefix } = untold;
  // News that repeats, as a lasting failure does, waits and is told once.
  const freshKey = fresh && `${prefix}${shortDigest(fresh.news)}.json`;
  let failure: string | undefined;
  for (const { key, at, news, pointers } of await waitingIn(untold)) {
    if (key === freshKey) continue;
    failure = await post(webhook, news, { ...pointers, 'Delayed since': moment(at) });
    if (failure) break;
    await store.remove([key]);
  }
  if (!fresh || !freshKey) return failure;
  const refusal = await post(webhook, fresh.news, fresh.pointers);
  await (refusal ? store.create(freshKey, Buffer.from(JSON.stringify(fresh))) : store.remove([freshKey]));
  return refusal ?? failure;
}

/** Posts in the form that the webhook's service wants. If that fails, it gives a sentence that says why. */
async function post(webhook: Webhook, news: News, pointers: Message['pointers']): Promise<string | undefined> {
  const address = await webhook.url();
  const message = typeof address === 'string' ? chatMessage(address, news, pointers) : address;
  const cause = 'cause' in message ? message.cause : await postToWebhook(message.url, message.body, webhook.posting);
  if (cause) webhook.onRefusal(notDelivered(cause));
  return cause && notDelivered(cause);
}

async function waitingIn({ store, prefix }: Folder): Promise<(Message & { key: string })[]> {
  const messages: (Message & { key: string })[] = [];
  for (const key of await store.list(prefix)) {
    const text = String(await store.read(key));
    try {
      messages.push({ ...messageSchema.parse(JSON.parse(text)), key });
    } catch {
      // A file that is no message must not hold up the others.
    }
  }
  return messages.sort((a, b) => a.at.localeCompare(b.at));
}
