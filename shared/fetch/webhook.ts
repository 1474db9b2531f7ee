import { once } from 'node:events';
import { type Head, retryAfter } from '../model/answer.ts';
import { CensusError } from '../model/census-error.ts';
import { type Clock, systemClock } from '../model/clock.ts';
import { VERSION } from '../model/version.ts';
import { literalAddress } from '../url/url-parts.ts';
import type { AddressGuard } from './address-guard.ts';
import { Connector, logInHeader } from './connections/connector.ts';
import { Http1Agent } from './connections/http1-agent.ts';
import { environmentsProxies } from './connections/proxy-variables.ts';
import { faultOf } from './faults.ts';
import { Names } from './names.ts';

const TIMEOUT_MS = 10_000;
/** Between the tries, where a 429 names no time. */
const WAITS = [1000, 2000, 4000];
const LONGEST_TOTAL_WAIT_MS = 30_000;

interface Posting {
  /** Without one, any address may be posted to. */
  guard?: AddressGuard;
  clock?: Clock;
}

/**
 * Posts JSON, and gives the cause if it was not taken. The URL is a secret, so the cause repeats nothing of it or of
 * the reply. Only a 429 is tried again: after any other failure the message may have arrived.
 */
export async function postToWebhook(url: URL, body: object, posting: Posting): Promise<string | undefined> {
  const { clock = systemClock, guard } = posting;
  for (let tries = 0, waited = 0; ; tries++) {
    const head = await postOnce(url, JSON.stringify(body), clock, guard);
    if (typeof head === 'string') return head;
    const { status } = head;
    if (status < 300) return undefined;
    if (status < 400) return `it answered ${status}, and no redirect is followed`;
    const wait = retryAfter(head) ?? WAITS[tries] ?? 0;
    waited += wait;
    if (status !== 429 || tries === WAITS.length || waited > LONGEST_TOTAL_WAIT_MS) return `it answered ${status}`;
    await clock.sleep(wait);
  }
}

async function postOnce(url: URL, body: string, clock: Clock, guard?: AddressGuard): Promise<Head | string> {
  const ending = new AbortController();
  let stopTimer = (): void => {};
  const silence = new Promise<string>((resolve) => {
    stopTimer = clock.setTimer(TIMEOUT_MS, () => resolve(`it gave no answer in ${TIMEOUT_MS / 1000} s`));
  });
  try {
    return await Promise.race([send(url, body, ending.signal, guard), silence]);
  } catch (error) {
    return error instanceof CensusError ? 'the proxy variable is no URL' : faultOf(error as Error);
  } finally {
    stopTimer();
    ending.abort();
  }
}

async function send(url: URL, body: string, signal: AbortSignal, guard?: AddressGuard): Promise<Head> {
  const names = new Names(signal);
  // Sockets look up no literal address, and those of a proxy no name at all.
  guard?.allowed(await names.find(literalAddress(url.hostname) ?? url.hostname).found);
  const connector = new Connector({
    proxyFor: environmentsProxies(),
    timeoutMs: 2 * TIMEOUT_MS,
    lookup: names.socketLookup((found) => guard?.allowed(found) ?? found),
    proxyLookup: names.socketLookup(),
    closing: signal,
  });
  const headers = {
    'content-type': 'application/json; charset=utf-8',
    'user-agent': `sitecensus/${VERSION}`,
    ...logInHeader('authorization', url),
  };
  signal.throwIfAborted();
  const target = new URL(url.origin + url.pathname + url.search);
  const sent = new Http1Agent(connector).send({ url: target, method: 'POST', headers, body, isLast: true });
  signal.addEventListener('abort', () => sent.destroy());
  const [reply] = await once(sent, 'response');
  return { status: reply.statusCode, headers: reply.headers } as Head;
}
