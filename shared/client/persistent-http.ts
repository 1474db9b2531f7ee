import pRetry from 'p-retry';
import { Agent, type Dispatcher, request } from 'undici';
import { proxyAgent } from '../fetch/proxy-variables.ts';
import { CensusError } from '../model/census-error.ts';
import { isLoopback } from '../url/loopback.ts';

const TIMEOUTS = { headersTimeout: 60_000, bodyTimeout: 60_000 };
/** Faults of the disk, which another try will not fix. */
const LOCAL_FAULTS = ['ENOSPC', 'EACCES', 'EROFS', 'EDQUOT', 'ENOENT'];
/** API Gateway answers 500 when Lambda throttles its function. These are tried for a minute, and others for 8 s. */
const THROTTLED = [429, 500];

export type Reply = Dispatcher.ResponseData;

export class HttpError extends CensusError {
  constructor(
    message: string,
    readonly status?: number,
  ) {
    super(message);
  }
}

/** The other side could not be reached, or had a fault of its own. It may be back later. */
export class Unavailable extends HttpError {}

const direct = new Agent(TIMEOUTS);
let proxied: Dispatcher | undefined;

/**
 * Sends a request and lets `read` take the reply, again after throttling, a server's error or a broken connection.
 * `prepare` runs for each try, since a signature ages. Without it, the request is a plain GET.
 */
export function exchange<T>(
  url: URL,
  read: (reply: Reply) => Promise<T>,
  prepare?: () => Promise<Pick<Dispatcher.RequestOptions, 'method' | 'headers' | 'body'>>,
): Promise<T> {
  // Only the host is named: a presigned link is a secret.
  const attempt = async (): Promise<T> => {
    try {
      if (!isLoopback(url)) proxied ??= proxyAgent(TIMEOUTS);
      const reply = await request(url, { ...(await prepare?.()), dispatcher: isLoopback(url) ? direct : proxied });
      if (reply.statusCode !== 429 && reply.statusCode < 500) return await read(reply);
      await reply.body.dump();
      throw new Unavailable(`${url.host} answered with status ${reply.statusCode}.`, reply.statusCode);
    } catch (error) {
      const { code = '', message } = error as NodeJS.ErrnoException;
      if (error instanceof CensusError || LOCAL_FAULTS.includes(code)) throw error;
      throw new Unavailable(`${url.host} cannot be reached (${code || message}).`);
    }
  };
  return pRetry(attempt, {
    retries: 11,
    minTimeout: 250,
    maxTimeout: 8000,
    shouldRetry: ({ error, attemptNumber }) =>
      error instanceof Unavailable && (attemptNumber <= 5 || THROTTLED.includes(error.status ?? 0)),
  });
}
