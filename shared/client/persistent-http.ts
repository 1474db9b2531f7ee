import { setTimeout as sleep } from 'node:timers/promises';
import { Agent, type Dispatcher, EnvHttpProxyAgent, request } from 'undici';
import { CensusError } from '../model/census-error.ts';
import { isLoopback } from '../url/loopback.ts';

const TIMEOUTS = { headersTimeout: 60_000, bodyTimeout: 60_000 };
const WAITS_MS = [250, 500, 1000, 2000, 4000];
/** Faults of the disk, which another try will not fix. */
const LOCAL_FAULTS = ['ENOSPC', 'EACCES', 'EROFS', 'EDQUOT', 'ENOENT'];

export type Reply = Dispatcher.ResponseData;

/** The other side could not be reached, or had a fault of its own. It may be back later. */
export class Unavailable extends CensusError {}

const direct = new Agent(TIMEOUTS);
let proxied: Dispatcher | undefined;

/**
 * Sends a request and lets `read` take the reply, again after throttling, a server's error or a broken connection.
 * `prepare` runs for each try, since a signature ages.
 */
export async function exchange<T>(
  url: URL,
  prepare: () => Promise<Pick<Dispatcher.RequestOptions, 'method' | 'headers' | 'body'>>,
  read: (reply: Reply) => Promise<T>,
): Promise<T> {
  for (let tries = 0; ; tries++) {
    let fault: string;
    try {
      const reply = await request(url, { ...(await prepare()), dispatcher: dispatcherFor(url) });
      if (reply.statusCode !== 429 && reply.statusCode < 500) return await read(reply);
      await reply.body.dump();
      fault = `answered with status ${reply.statusCode}`;
    } catch (error) {
      const { code = '', message } = error as NodeJS.ErrnoException;
      if (error instanceof CensusError || LOCAL_FAULTS.includes(code)) throw error;
      fault = `cannot be reached (${code || message})`;
    }
    const wait = WAITS_MS[tries];
    // Only the host is named: a presigned link is a secret.
    if (wait === undefined) throw new Unavailable(`${url.host} ${fault}.`);
    await sleep(wait);
  }
}

function dispatcherFor(url: URL): Dispatcher {
  if (isLoopback(url)) return direct;
  proxied ??= new EnvHttpProxyAgent(TIMEOUTS);
  return proxied;
}
