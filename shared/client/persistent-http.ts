import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import pRetry from 'p-retry';
import { Connector } from '../fetch/connections/connector.ts';
import { Http1Agent, type Outgoing } from '../fetch/connections/http1-agent.ts';
import { environmentsProxies } from '../fetch/connections/proxy-variables.ts';
import { CensusError } from '../model/census-error.ts';
import { isLoopback } from '../url/loopback.ts';

const SILENCE_MS = 60_000;
/** Faults of the disk, which another try will not fix. */
const LOCAL_FAULTS = ['ENOSPC', 'EACCES', 'EROFS', 'EDQUOT', 'ENOENT'];
/** API Gateway answers 500 when Lambda throttles its function. These are tried for a minute, and others for 8 s. */
const THROTTLED = [429, 500];

export type Reply = IncomingMessage & { statusCode: number };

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

/** Throws after throttling or a server's error, so that `exchange` tries again. */
export function expectAvailable({ host }: URL, { statusCode }: Reply): void {
  if (statusCode === 429 || statusCode >= 500)
    throw new Unavailable(`${host} answered with status ${statusCode}.`, statusCode);
}

const proxyFor = (url: URL): URL | null => (isLoopback(url) ? null : environmentsProxies()(url));
const agent = new Http1Agent(new Connector({ proxyFor, timeoutMs: 10_000 }));

/**
 * Sends a request and lets `read` take the reply, again after a broken connection or if `read` finds it `Unavailable`.
 * `prepare` runs for each try, since a signature ages. Without it, the request is a plain GET.
 */
export function exchange<T>(
  url: URL,
  read: (reply: Reply) => Promise<T>,
  prepare?: () => Promise<Omit<Outgoing, 'url'>>,
): Promise<T> {
  // Only the host is named: a presigned link is a secret.
  const attempt = async (): Promise<T> => {
    try {
      const sent = agent.send({ url, method: 'GET', headers: {}, ...(await prepare?.()) });
      sent.setTimeout(SILENCE_MS, () => sent.destroy(new Error('no answer in a minute')));
      const [reply] = (await once(sent, 'response')) as [Reply];
      return await read(reply);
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
