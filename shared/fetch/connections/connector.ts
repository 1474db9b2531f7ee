import { once } from 'node:events';
import { request } from 'node:http';
import { connect as connectTcp, isIP, type LookupFunction, type Socket } from 'node:net';
import { unescape as percentDecoded } from 'node:querystring';
import { connect as connectTls } from 'node:tls';
import { LRUCache } from 'lru-cache';
import { systemClock } from '../../model/clock.ts';
import { literalAddress } from '../../url/url-parts.ts';
import { Deadline } from '../deadline.ts';
import { ProxyFailure } from '../faults.ts';
import { type ProxyChoice, portOf } from './proxy-variables.ts';

const TLS_SESSIONS = 200;

export interface Routing {
  proxyFor: ProxyChoice;
  timeoutMs: number;
  /** Without them, the system is asked. */
  lookup?: LookupFunction;
  proxyLookup?: LookupFunction;
  /** Ends the attempts that are under way. */
  closing?: AbortSignal;
}

const hostOf = ({ hostname }: URL): string => literalAddress(hostname) ?? hostname;

/** A URL's user and password as a header, if it has them. */
export function logInHeader(name: string, { username, password }: URL): Record<string, string> {
  const login = Buffer.from(percentDecoded(`${username}:${password}`)).toString('base64');
  return username || password ? { [name]: `Basic ${login}` } : {};
}

/** Opens connections, to the host itself or through a proxy, and agrees on the protocol. */
export class Connector {
  /** When each origin's certificate ends. A resumed session shows none, so the last one seen stands. */
  readonly certificateEnds = new LRUCache<string, number>({ max: 5 * TLS_SESSIONS });
  private readonly tlsSessions = new LRUCache<string, Buffer>({ max: TLS_SESSIONS });

  constructor(private readonly routing: Routing) {}

  /** The proxy that is sent the request itself, and not asked for a tunnel. */
  forwarderOf(url: URL): URL | null {
    const proxy = url.protocol === 'http:' ? this.routing.proxyFor(url) : null;
    return proxy?.protocol.startsWith('http') ? proxy : null;
  }

  /** For https, TLS offers `protocols`, and names the host of the `Host` header. */
  async open(url: URL, hostHeader: string, protocols: string[]): Promise<Socket> {
    const { proxyFor, timeoutMs, lookup, closing } = this.routing;
    const attempt = new AbortController();
    const { signal } = attempt;
    const abort = (): void => attempt.abort();
    const deadline = new Deadline(timeoutMs, systemClock, abort);
    closing?.addEventListener('abort', abort);
    try {
      const proxy = proxyFor(url);
      const socket = await (proxy ? this.through(proxy, url, signal) : plainSocket(url, signal, lookup));
      if (url.protocol === 'http:') return socket;
      return await this.secure(socket, url, hostOf(URL.parse(`https://${hostHeader}`) ?? url), protocols);
    } catch (error) {
      throw signal.aborted ? Object.assign(new Error('no connection in time'), { code: 'ETIMEDOUT' }) : error;
    } finally {
      deadline.cancel();
      closing?.removeEventListener('abort', abort);
    }
  }

  private async through(proxy: URL, url: URL, signal: AbortSignal): Promise<Socket> {
    let socket: Socket | undefined;
    try {
      socket = await plainSocket(proxy, signal, this.routing.proxyLookup);
      if (proxy.protocol.startsWith('socks')) return await socksTunnel(socket, proxy, url);
      if (proxy.protocol === 'https:') socket = await this.secure(socket, proxy, hostOf(proxy), ['http/1.1']);
      return this.forwarderOf(url) ? socket : await httpTunnel(socket, proxy, url);
    } catch {
      socket?.destroy();
      throw new ProxyFailure();
    }
  }

  private async secure(socket: Socket, { origin }: URL, host: string, ALPNProtocols: string[]): Promise<Socket> {
    const key = `${host} ${origin}`;
    const session = this.tlsSessions.get(key);
    const secure = connectTls({ socket, host, servername: isIP(host) ? undefined : host, session, ALPNProtocols });
    secure.on('session', (ticket) => this.tlsSessions.set(key, ticket));
    secure.on('error', () => this.tlsSessions.delete(key));
    await once(secure, 'secureConnect');
    const end = Date.parse(secure.getPeerCertificate()?.valid_to ?? '');
    if (end) this.certificateEnds.set(origin, end);
    return secure;
  }
}

/** `signal` destroys the socket, and so fails whatever is being built on it. */
async function plainSocket(url: URL, signal: AbortSignal, lookup?: LookupFunction): Promise<Socket> {
  // Node's own 250 ms gives up on the working address of a far host.
  const options = { lookup, signal, noDelay: true, autoSelectFamilyAttemptTimeout: 2000, highWaterMark: 65_536 };
  const socket = connectTcp({ ...options, host: hostOf(url), port: portOf(url) });
  await once(socket, 'connect');
  return socket;
}

async function httpTunnel(socket: Socket, proxy: URL, url: URL): Promise<Socket> {
  const path = `${url.hostname}:${portOf(url)}`;
  const headers = { host: path, ...logInHeader('proxy-authorization', proxy) };
  const asking = request({ method: 'CONNECT', path, headers, createConnection: () => socket });
  const [{ statusCode }] = await once(asking.end(), 'connect');
  if (statusCode >= 300) throw new ProxyFailure();
  return socket;
}

async function socksTunnel(socket: Socket, proxy: URL, url: URL): Promise<Socket> {
  const { SocksClient } = await import('socks');
  const login = { userId: percentDecoded(proxy.username), password: percentDecoded(proxy.password) };
  const tunnel = await SocksClient.createConnection({
    command: 'connect',
    proxy: { type: 5, host: hostOf(proxy), port: portOf(proxy), ...login },
    destination: { host: hostOf(url), port: portOf(url) },
    existing_socket: socket,
  });
  return tunnel.socket;
}
