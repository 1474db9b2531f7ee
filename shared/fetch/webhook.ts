import { unescape as percentDecoded } from 'node:querystring';
import { Agent, type buildConnector, request } from 'undici';
import { type Head, retryAfter } from '../model/answer.ts';
import { CensusError } from '../model/census-error.ts';
import { type Clock, systemClock } from '../model/clock.ts';
import { VERSION } from '../model/version.ts';
import { literalAddress } from '../url/url-parts.ts';
import type { AddressGuard } from './address-guard.ts';
import { faultOf } from './faults.ts';
import { Names } from './names.ts';
import { hasProxy, proxyAgent } from './proxy-variables.ts';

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
  const connect = { signal, lookup: names.socketLookup((found) => guard?.allowed(found) ?? found) };
  const proxyTls = { signal, lookup: names.socketLookup() } as buildConnector.BuildOptions;
  const dispatcher = hasProxy() ? proxyAgent({ connect, proxyTls, proxyTunnel: false }) : new Agent({ connect });
  signal.addEventListener('abort', () => void dispatcher.destroy());

  const login = Buffer.from(percentDecoded(`${url.username}:${url.password}`)).toString('base64');
  const headers = {
    'content-type': 'application/json; charset=utf-8',
    'user-agent': `sitecensus/${VERSION}`,
    ...((url.username || url.password) && { authorization: `Basic ${login}` }),
  };
  const reply = await request(url.origin + url.pathname + url.search, { method: 'POST', headers, body, dispatcher });
  reply.body.on('error', () => {});
  return { status: reply.statusCode, headers: reply.headers } as Head;
}
