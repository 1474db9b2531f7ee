import { createHash } from 'node:crypto';
import * as z from 'zod';
import type { Folder } from '../../model/ports.ts';
import { moment } from '../wording.ts';
import { type News, newsSchema } from './news.ts';

/** The folder in which news waits that a webhook did not take. */
export const UNTOLD = 'untold-news/';

const messageSchema = z.object({ at: z.iso.datetime(), news: newsSchema, pointers: z.record(z.string(), z.string()) });

/** It holds only what a report or an error message shows, and nothing of the webhook. */
export type Message = z.infer<typeof messageSchema>;

/** Gives the reason if the webhook did not take it. */
type Post = (news: News, pointers: Record<string, string>) => Promise<string | undefined>;

export const shortDigest = (value: unknown): string =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16);

/** Posts the news that waits in `untold`, oldest first, and then this run's. What is not taken waits for the next run. */
export async function deliver(untold: Folder, fresh: Message | undefined, post: Post): Promise<string | undefined> {
  const { store, prefix } = untold;
  // News that repeats, as a lasting failure does, waits and is told once.
  const freshKey = fresh && `${prefix}${shortDigest(fresh.news)}.json`;
  let failure: string | undefined;
  for (const { key, at, news, pointers } of await waitingIn(untold)) {
    if (key === freshKey) continue;
    failure = await post(news, { ...pointers, 'Delayed since': moment(at) });
    if (failure) break;
    await store.remove([key]);
  }
  if (!fresh || !freshKey) return failure;
  const refusal = await post(fresh.news, fresh.pointers);
  await (refusal ? store.create(freshKey, Buffer.from(JSON.stringify(fresh))) : store.remove([freshKey]));
  return refusal ?? failure;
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
