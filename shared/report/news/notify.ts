import { postToWebhook } from '../../fetch/webhook.ts';
import { chatMessage } from './chat-forms.ts';
import type { News } from './news.ts';

export const notDelivered = (cause: string): string => `The news did not reach the webhook: ${cause}.`;

/** Posts news in the form that the webhook's service wants. If that fails, it gives a sentence that says why. */
export async function notify(
  webhook: string,
  news: News,
  pointers: Record<string, string>,
  posting: Parameters<typeof postToWebhook>[2],
): Promise<string | undefined> {
  const { url, body } = chatMessage(webhook, news, pointers);
  const cause = await postToWebhook(url, body, posting);
  return cause && notDelivered(cause);
}
