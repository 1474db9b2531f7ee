import { lookup } from 'node:dns/promises';
import { setMaxListeners } from 'node:events';
import { Agent, buildConnector, type Dispatcher, EnvHttpProxyAgent } from 'undici';
import { CensusError } from '../model/census-error.ts';
import type { Reason } from '../model/reason.ts';
import type { CrawlSpec } from '../settings/spec.ts';
import { literalAddress } from '../url/url-parts.ts';
import { AddressGuard } from './address-guard.ts';
import type { Exchange, Request, Transport } from './exchange.ts';
import { faultOf } from './faults.ts';
import { sendLeniently } from './lenient-request.ts';
import { neverExists } from './name-check.ts';

/** Chromium's limit. */
const HEADER_BYTES = 262_144;
const PROXY_VARIABLES = ['http_proxy', 'HTTP_PROXY', 'https_proxy', 'HTTPS_PROXY'];

/** Requests over kept-alive connections, through the proxy that the environment names, past the address guard. */
export class Network implements Transport {
  private readonly guard: AddressGuard;
  private readonly dispatcher: Dispatcher;
  private readonly closing = new AbortController();
  private readonly hasProxy = PROXY_VARIABLES.some((name) => process.env[name]);
  /** Errors from connections that went to the host itself, as opposed to a proxy. */
  private readonly directErrors = new WeakSet<Error>();
  private readonly sloppyOrigins = new Set<string>();
  private readonly allowedHostnames = new Map<string, boolean | Promise<boolean>>();

  constructor({ allowedRanges, settings }: CrawlSpec) {
    this.guard = new AddressGuard(allowedRanges);
    setMaxListeners(0, this.closing.signal);
    const connectDirectly = buildConnector({
      lookup: this.guard.lookup,
      signal: this.closing.signal,
      // Node's own 250 ms gives up on the working address of a far host.
      autoSelectFamilyAttemptTimeout: 2000,
      timeout: Math.ceil(settings.timeout * 1000),
    } as buildConnector.BuildOptions);
    const connect: buildConnector.connector = (target, done) =>
      connectDirectly(target, (...result) => {
        if (result[0]) this.directErrors.add(result[0]);
        done(...result);
      });
    // The exchange keeps the one deadline for the whole request.
    const timeouts = { headersTimeout: 0, bodyTimeout: 0 };
    const options = { connect, connections: settings.concurrency, maxHeaderSize: HEADER_BYTES, ...timeouts };
    this.dispatcher = this.hasProxy ? proxyAgent(options) : new Agent(options);
  }

  send(request: Request, exchange: Exchange): void {
    const proceed = (isAllowed: boolean): void => {
      if (!isAllowed) exchange.fail('private-address');
      else if (this.sloppyOrigins.has(request.url.origin)) this.sendLeniently(request, exchange);
      else this.dispatch(request, exchange);
    };
    if (neverExists(request.url.hostname)) {
      exchange.fail('host-not-found');
      return;
    }
    const allowed = this.mayRequest(request.url.hostname);
    if (typeof allowed === 'boolean') proceed(allowed);
    else void allowed.then(proceed);
  }

  async close(): Promise<void> {
    await this.dispatcher.destroy();
    this.closing.abort();
  }

  /** Sockets look up neither literal addresses nor the names that a proxy resolves, so those are checked here. */
  private mayRequest(hostname: string): boolean | Promise<boolean> {
    let allowed = this.allowedHostnames.get(hostname);
    if (allowed !== undefined) return allowed;
    const literal = literalAddress(hostname);
    if (literal) allowed = this.guard.allows(literal);
    else if (!this.hasProxy) return true;
    else {
      allowed = lookup(hostname, { all: true }).then(
        (found) => found.some(({ address }) => this.guard.allows(address)),
        () => true,
      );
    }
    this.allowedHostnames.set(hostname, allowed);
    return allowed;
  }

  private dispatch(request: Request, exchange: Exchange): void {
    const { url, method, headers } = request;
    const path = url.href.slice(url.origin.length);
    let hasHead = false;
    this.dispatcher.dispatch(
      // Unless `reset` is false, undici closes the connection after each HEAD.
      { origin: url.origin, path, method, headers, reset: request.isLast ?? false },
      {
        onRequestStart: (flow) => exchange.connected(flow),
        onResponseStart: (_, status, replyHeaders, statusText = '') => {
          hasHead = status >= 200;
          exchange.takeHead({ status, statusText, headers: replyHeaders });
        },
        onResponseData: (_, chunk) => exchange.takeData(chunk),
        onResponseEnd: () => exchange.end(),
        onResponseError: (_, error) => {
          if (exchange.isOver) return;
          const fault = hasHead ? 'damaged-body' : this.faultOf(error);
          if (fault !== 'bad-reply' || this.hasProxy) return exchange.fail(fault);
          // Alone, a bad reply may only be the stray body of an earlier HEAD; the retry tells.
          if (/CR|LF|header/i.test(error.message)) this.sloppyOrigins.add(url.origin);
          exchange.fail(fault);
        },
      },
    );
  }

  private sendLeniently(request: Request, exchange: Exchange): void {
    sendLeniently(request, exchange, { lookup: this.guard.lookup, maxHeaderSize: HEADER_BYTES });
  }

  private faultOf(error: Error): Reason {
    const fault = faultOf(error);
    const isTls = fault.startsWith('certificate-') || fault.startsWith('tls-');
    return this.hasProxy && !isTls && !this.directErrors.has(error) ? 'proxy-failure' : fault;
  }
}

function proxyAgent(options: Agent.Options): Dispatcher {
  // As with curl, a proxy may be named without a scheme.
  const named = (variable: string): string | undefined =>
    (process.env[variable] || process.env[variable.toUpperCase()])?.replace(/^(?!\w+:\/\/)/, 'http://');
  try {
    const proxies = { httpProxy: named('http_proxy'), httpsProxy: named('https_proxy'), proxyTunnel: false };
    return new EnvHttpProxyAgent({ ...options, ...proxies });
  } catch {
    throw new CensusError('HTTP_PROXY or HTTPS_PROXY is not a proxy URL.');
  }
}
