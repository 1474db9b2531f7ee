import { setMaxListeners } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { type Head, headersFrom } from '../model/answer.ts';
import type { CrawlSpec } from '../settings/spec.ts';
import { literalAddress } from '../url/url-parts.ts';
import { AddressGuard } from './address-guard.ts';
import { Connector } from './connections/connector.ts';
import { Http1Agent, Http2Chosen } from './connections/http1-agent.ts';
import { Http2Connection } from './connections/http2-connection.ts';
import { environmentsProxies } from './connections/proxy-variables.ts';
import type { Exchange, Flow, Receiver, Request, Transport } from './exchange.ts';
import { faultOf } from './faults.ts';
import { neverExists } from './name-check.ts';
import { Names } from './names.ts';
import { ACCEPT_LANGUAGE } from './request-headers.ts';

/** A stream that fails is sent on a new connection, then over HTTP/1.1, and if that is refused, once more. */
const HTTP2_TRIES = { beforeHttp1: 2, inAll: 3 };
const WANTS_HTTP2 = [426, 505];

/** A request on its way, with what has been tried for it. */
interface Delivery {
  request: Request;
  exchange: Exchange;
  http2Failures: number;
  isHttp1Refused: boolean;
}

/** Requests over kept-alive connections, through the proxy that the environment names, past the address guard. */
export class Network implements Transport {
  private readonly guard: AddressGuard;
  private readonly closing = new AbortController();
  private readonly names = new Names(this.closing.signal);
  private readonly connector: Connector;
  private readonly proxyFor = environmentsProxies();
  /** It hands a connection over if the server chooses HTTP/2. */
  private readonly anyVersion: Http1Agent;
  private readonly http1Only: Http1Agent;
  private readonly http2 = new Map<string, Set<Http2Connection>>();
  /** Origins whose HTTP/2 has failed, and whether they have since answered over HTTP/1.1. */
  private readonly http1Origins = new Map<string, boolean>();
  /** With a proxy, names that this machine can't resolve. The proxy may. */
  private readonly namesLeftToProxy = new Set<string>();

  constructor({ allowedRanges, settings }: CrawlSpec) {
    this.guard = new AddressGuard(allowedRanges);
    this.connector = new Connector({
      proxyFor: this.proxyFor,
      timeoutMs: Math.ceil(settings.timeout * 1000),
      lookup: this.names.socketLookup((found) => this.guard.allowed(found)),
      proxyLookup: this.names.socketLookup(),
      closing: this.closing.signal,
    });
    setMaxListeners(0, this.closing.signal);
    this.anyVersion = new Http1Agent(this.connector, ['h2', 'http/1.1']);
    this.http1Only = new Http1Agent(this.connector);
  }

  send(request: Request, exchange: Exchange): void {
    const { hostname } = request.url;
    const literal = literalAddress(hostname);
    const deliver = (): void => this.deliver({ request, exchange, http2Failures: 0, isHttp1Refused: false });
    if (neverExists(hostname)) exchange.fail('host-not-found');
    else if (literal && !this.guard.allows(literal)) exchange.fail('private-address');
    else if (literal || this.namesLeftToProxy.has(hostname)) deliver();
    else this.checkName(request.url, exchange).then(deliver, (error) => exchange.fail(faultOf(error)));
  }

  async close(): Promise<void> {
    this.closing.abort();
    this.anyVersion.destroy();
    this.http1Only.destroy();
    for (const connections of this.http2.values()) for (const connection of connections) connection.close();
  }

  /** Sockets check their addresses again. Those that a proxy connects to can be checked only here. */
  private async checkName(url: URL, exchange: Exchange): Promise<void> {
    const { asked, found } = this.names.find(url.hostname);
    if (this.proxyFor(url)) {
      const addresses = await exchange.whileWeWait(found.catch(() => null));
      if (addresses) this.guard.allowed(addresses);
      else this.namesLeftToProxy.add(url.hostname);
    } else {
      await Promise.all([exchange.whileWeWait(asked), found]);
    }
  }

  private deliver(delivery: Delivery): void {
    const { request, exchange, http2Failures, isHttp1Refused } = delivery;
    const { origin } = request.url;
    if (exchange.isOver) return;
    const isHttp2InDoubt = http2Failures >= HTTP2_TRIES.beforeHttp1 || this.http1Origins.has(origin);
    const open = http2Failures === 0 ? [...(this.http2.get(origin) ?? [])].find(({ hasRoom }) => hasRoom) : undefined;
    if (isHttp2InDoubt && !isHttp1Refused) this.fallBack(delivery);
    else if (http2Failures >= HTTP2_TRIES.inAll) exchange.fail('connection-lost');
    else if (open) this.sendOverHttp2(delivery, open);
    else this.negotiate(delivery);
  }

  private redeliver(delivery: Delivery): void {
    delivery.exchange.resend(() => this.deliver(delivery));
  }

  private negotiate(delivery: Delivery): void {
    const onFailure = (error: Error): void => {
      if (error instanceof Http2Chosen) this.sendOverHttp2(delivery, this.adopt(delivery.request.url.origin, error));
      else this.fail(delivery, error);
    };
    dispatch(this.anyVersion, delivery.request, this.receiver(delivery, onFailure));
  }

  private adopt(origin: string, { socket }: Http2Chosen): Http2Connection {
    const connections = this.http2.get(origin) ?? new Set();
    const connection = new Http2Connection(origin, socket, () => {
      connections.delete(connection);
      if (connections.size === 0) this.http2.delete(origin);
    });
    this.http2.set(origin, connections.add(connection));
    return connection;
  }

  private sendOverHttp2(delivery: Delivery, connection: Http2Connection): void {
    const { request, exchange } = delivery;
    const { origin } = request.url;
    let hasFailed = false;
    const sendAgain = (): void => {
      hasFailed = true;
      connection.retire();
      this.redeliver({ ...delivery, http2Failures: delivery.http2Failures + 1 });
    };
    const turn = Promise.all([...(this.http2.get(origin) ?? [])].map(({ cancelsHeard }) => cancelsHeard));
    connection.send(request, this.receiver(delivery, sendAgain), exchange.whileWeWait(turn));
    void exchange.answer.then(({ fault, head }) => {
      // Idle connections to thousands of other sites would use up the file descriptors.
      if (request.isLast) for (const other of this.http2.get(origin) ?? []) other.retire();
      if (hasFailed || (fault !== 'timeout' && fault !== 'damaged-body')) return;
      // The connection may be lost unnoticed. If more than one slow page is to blame, the retry goes over HTTP/1.1.
      connection.retire();
      if ((head || !connection.hasAnswered) && !this.http1Origins.has(origin)) this.http1Origins.set(origin, false);
    });
  }

  /** Asks over HTTP/1.1 although HTTP/2 is offered. A server that won't have that is not judged by it. */
  private fallBack(delivery: Delivery): void {
    const { origin } = delivery.request.url;
    const goBack = (): void => {
      this.http1Origins.delete(origin);
      this.redeliver({ ...delivery, isHttp1Refused: true });
    };
    const onFailure = (error: Error): void => {
      const isRefusal = ['connection-lost', 'tls-handshake-failed'].includes(faultOf(error));
      if (isRefusal && !this.http1Origins.get(origin)) goBack();
      else this.fail(delivery, error);
    };
    const divert = ({ status }: Head): (() => void) | null => {
      if (WANTS_HTTP2.includes(status)) return goBack;
      this.http1Origins.set(origin, true);
      return null;
    };
    dispatch(this.http1Only, delivery.request, this.receiver(delivery, onFailure, divert));
  }

  /** Passes a reply to its exchange. `onFailure` is for one without a head; `divert` may give a step to take instead. */
  private receiver(
    delivery: Delivery,
    onFailure: (error: Error) => void,
    divert?: (head: Head) => (() => void) | null,
  ): Receiver {
    const { exchange } = delivery;
    let state: 'waiting' | 'reading' | 'dropped' = 'waiting';
    let flow: Flow | undefined;
    return {
      connected: (given) => {
        flow = given;
        exchange.connected(given);
      },
      takeHead: (head) => {
        if (head.status < 200) return;
        const instead = divert?.(head) ?? this.pastProxy(delivery, head) ?? this.inAnyLanguage(delivery, head);
        state = instead ? 'dropped' : 'reading';
        if (!instead) return exchange.takeHead(this.withCertificate(delivery.request.url, head));
        flow?.abort(new Error('the request is sent again'));
        instead();
      },
      takeData: (chunk) => state === 'reading' && exchange.takeData(chunk),
      end: () => state !== 'dropped' && exchange.end(),
      fail: (error) => {
        if (state === 'reading') exchange.fail('damaged-body');
        else if (state === 'waiting') onFailure(error);
      },
    };
  }

  private withCertificate(url: URL, head: Head): Head {
    return url.protocol === 'https:'
      ? { ...head, certificateExpires: this.connector.certificateEnds.get(url.origin) }
      : head;
  }

  /** A proxy that wants a password has not asked the site. */
  private pastProxy({ request, exchange }: Delivery, { status }: Head): (() => void) | null {
    return status === 407 && this.connector.forwarderOf(request.url) ? () => exchange.fail('proxy-failure') : null;
  }

  /** A page that can't be had in our default language is not dead for that. */
  private inAnyLanguage(delivery: Delivery, { status }: Head): (() => void) | null {
    const { request } = delivery;
    if (status !== 406 || request.headers['accept-language'] !== ACCEPT_LANGUAGE) return null;
    const headers = { ...request.headers, 'accept-language': '*' };
    return () => this.redeliver({ ...delivery, request: { ...request, headers } });
  }

  private fail({ request, exchange }: Delivery, error: Error): void {
    const fault = faultOf(error);
    exchange.fail(this.proxyFor(request.url) && !/^(certificate|tls)-/.test(fault) ? 'proxy-failure' : fault);
  }
}

function dispatch(agent: Http1Agent, request: Request, receiver: Receiver): void {
  let reply: IncomingMessage | undefined;
  // What follows a whole reply, such as a body after a HEAD, only spoils the connection.
  const fail = (error: Error): unknown => reply?.complete || receiver.fail(error);
  try {
    const sent = agent.send(request).on('error', fail);
    sent.on('upgrade', (_, socket) => {
      socket.destroy();
      fail(new Error('another protocol was not asked for'));
    });
    sent.on('response', (incoming) => {
      reply = incoming.on('data', receiver.takeData).on('end', receiver.end).on('error', fail);
      const { statusCode = 0, statusMessage = '', rawHeaders } = incoming;
      receiver.takeHead({ status: statusCode, statusText: statusMessage, headers: headersFrom(rawHeaders) });
    });
    receiver.connected({ pause: () => reply?.pause(), resume: () => reply?.resume(), abort: () => sent.destroy() });
  } catch (error) {
    fail(error as Error);
  }
}
