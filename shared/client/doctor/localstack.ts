import { json } from 'node:stream/consumers';
import { isLoopback } from '../../url/loopback.ts';
import { exchange } from '../persistent-http.ts';

/** In Docker, and outside it. The paid editions fire schedules. */
const FREE_EDITIONS = ['community', 'unknown'];

/** Whether LocalStack's free edition serves this address. Only this machine is asked. */
export async function isFreeLocalStack(address: URL): Promise<boolean> {
  if (!isLoopback(address)) return false;
  const asking = exchange(new URL('/_localstack/health', address), (reply) => json(reply).catch(() => null));
  const health = await asking.catch(() => null);
  return FREE_EDITIONS.includes((health as { edition?: string } | null)?.edition ?? '');
}
